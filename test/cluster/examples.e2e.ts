import * as fs from 'node:fs';
import * as path from 'node:path';
import { App, Yaml } from 'cdk8s';
import { ControlPlane, LATEST, objectUrl, Stage, until, useControlPlane } from '.';
import { PlacementDefaults } from '../../src';

const EXAMPLES = path.join(__dirname, '../../examples');
const names = fs.readdirSync(EXAMPLES).filter((name) => fs.existsSync(path.join(EXAMPLES, name, 'main.ts')));

/** The examples that use what an older Kubernetes lacks, and the first release that has it. */
const SINCE = { 'spot-shop': '1.27', zonal: '1.31' };

/** Each chart's objects, for this version. Custom kinds are left out: there is no operator to judge them. */
function chartsOf(name: string, kubernetesVersion: string) {
  const app: App = jest.requireActual(path.join(EXAMPLES, name, 'main')).createApp();
  for (const construct of app.node.findAll()) PlacementDefaults.set(construct, { kubernetesVersion });
  return app.charts.map((chart) =>
    chart
      .toJson()
      .filter(({ apiVersion, kind }) => kind !== 'Namespace' && /^([a-z]+\/|[a-z.]+\.k8s\.io\/)?v/.test(apiVersion))
      // One plane has one Service range.
      .map((object) =>
        /^\d/.test(object.spec?.clusterIP) ? { ...object, spec: { ...object.spec, clusterIP: '10.96.0.10' } } : object,
      ),
  );
}

async function expectPods(plane: ControlPlane, stage: Stage, objects) {
  for (const object of objects.filter(({ kind }) => ['Deployment', 'StatefulSet'].includes(kind))) {
    const live = await plane.api.must('GET', objectUrl(object));
    // With no nodes, an ordered StatefulSet stops at its first pod.
    const wanted =
      live.spec.podManagementPolicy === 'OrderedReady' ? Math.min(1, live.spec.replicas) : live.spec.replicas;
    await until(`the pods of ${object.metadata.name}`, () => stage.pods(live).length === wanted, { timeoutMs: 30_000 });
    // An API server drops a field whose feature gate is off, without a word.
    const { affinity = {}, topologySpreadConstraints = [], containers } = object.spec.template.spec;
    expect({ affinity: {}, topologySpreadConstraints: [], ...live.spec.template.spec }).toMatchObject({
      affinity,
      topologySpreadConstraints,
      containers: containers.map(({ lifecycle }) => (lifecycle ? { lifecycle } : {})),
    });
  }
}

describe.each([LATEST, '1.29', '1.25'])('on Kubernetes %s', (version) => {
  const plane = useControlPlane({ version });

  test.each(names.filter((name) => version >= (SINCE[name] ?? '')))(
    '%s passes a strict dry run, and its pods are created',
    async (name) => {
      for (const objects of chartsOf(name, version).filter((each) => each.length > 0)) {
        await Stage.run(plane(), [], [], async (stage) => {
          for (const { metadata, spec } of objects) {
            await stage.enter(metadata.namespace ?? 'default');
            const { priorityClassName, serviceAccountName } = spec?.template?.spec ?? {};
            if (priorityClassName && !objects.some(({ kind }) => kind === 'PriorityClass')) {
              await plane().api.request('POST', '/apis/scheduling.k8s.io/v1/priorityclasses', {
                metadata: { name: priorityClassName },
                value: 1,
              });
            }
            if (serviceAccountName) {
              await plane().api.request(
                'POST',
                `/api/v1/namespaces/${metadata.namespace ?? 'default'}/serviceaccounts`,
                {
                  metadata: { name: serviceAccountName },
                },
              );
            }
          }
          const kubectl = (...args) => plane().kubectl([...args, '-f', '-'], Yaml.stringify(...objects));
          try {
            kubectl('apply', '--dry-run=server', '--validate=strict');
            kubectl('apply');
            await expectPods(plane(), stage, objects);
            if (version === LATEST) expect(kubectl('diff')).toBe('');
          } finally {
            for (const object of objects) {
              await plane().api.request('DELETE', objectUrl(object), { propagationPolicy: 'Background' });
            }
          }
        });
      }
    },
  );
});
