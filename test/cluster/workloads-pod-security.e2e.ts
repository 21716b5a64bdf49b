// The manual's section on Pod Security, as it is printed, before the real admission controller.
import * as fs from 'node:fs';
import * as path from 'node:path';
import { App } from 'cdk8s';
import * as ts from 'typescript';
import { useControlPlane } from '.';
import { objectsOf, small } from './workloads';
import { CoreDnsDeployment, HighlyAvailableDeployment, HighlyAvailableStatefulSet } from '../../src';

const plane = useControlPlane();
const manual = fs.readFileSync(path.join(__dirname, '../../docs/workloads.md'), 'utf8');
const [, example] = /^## Pod Security$[^]*?^```ts\n([^]*?)^```$/m.exec(manual);

beforeAll(async () => {
  for (const level of ['baseline', 'restricted']) {
    const labels = { 'pod-security.kubernetes.io/enforce': level };
    await plane().api.must('POST', '/api/v1/namespaces', { metadata: { name: level, labels } });
    await plane().api.must('POST', `/api/v1/namespaces/${level}/serviceaccounts`, { metadata: { name: 'tried' } });
  }
});

/** Runs a program up to its synth, and gives its objects. */
function objectsOfProgram(source: string) {
  const { outputText } = ts.transpileModule(source.replace('app.synth();', ''), {
    compilerOptions: { module: ts.ModuleKind.CommonJS },
  });
  const app: App = new Function('require', 'exports', `${outputText}\nreturn app;`)(jest.requireActual, {});
  return app.charts[0].toJson();
}

/** For each workload, `admitted` or the reason for which a namespace of that level refuses its pod. */
function admission(objects, level: string): Promise<string[]> {
  const templates = objects.flatMap(({ spec }) => spec?.template ?? []);
  return Promise.all(
    templates.map(async ({ spec }) => {
      const pod = { metadata: { name: 'tried' }, spec: { ...spec, serviceAccountName: 'tried' } };
      const { code, body } = await plane().api.request('POST', `/api/v1/namespaces/${level}/pods?dryRun=All`, pod);
      return code === 201 ? 'admitted' : body.message;
    }),
  );
}

test.each([HighlyAvailableDeployment, HighlyAvailableStatefulSet])(
  'with its defaults, %p meets baseline, and lacks two settings for restricted',
  async (Class) => {
    const objects = objectsOf(Class, { containers: small, replicas: 3 });
    expect(await admission(objects, 'baseline')).toEqual(['admitted']);
    expect(await admission(objects, 'restricted')).toEqual([
      expect.stringMatching(/"restricted:latest": unrestricted capabilities \([^()]*\), seccompProfile \([^()]*\)$/),
    ]);
  },
);

test("the manual's example meets restricted, and so does a StatefulSet with the same settings", async () => {
  const stateful = example
    .replaceAll('HighlyAvailableDeployment', 'HighlyAvailableStatefulSet')
    .replace('initContainers:', 'replicas: 3, initContainers:');
  for (const source of [example, stateful]) {
    expect(await admission(objectsOfProgram(source), 'restricted')).toEqual(['admitted']);
  }
});

test.each(['1.25', '1.34'])(
  'CoreDNS and its autoscaler for Kubernetes %s meet restricted',
  async (kubernetesVersion) => {
    const objects = objectsOf(CoreDnsDeployment, { kubernetesVersion, autoscaling: {} });
    expect(await admission(objects, 'restricted')).toEqual(['admitted', 'admitted']);
  },
);
