import { execFileSync } from 'node:child_process';
import * as path from 'node:path';
import { App, Chart, Yaml } from 'cdk8s';
import { Deployment } from 'cdk8s-plus-28';
import { objectUrl, Stage, tool, useControlPlane, zonedNodes } from '.';
import { synthAll } from '../../examples/gitops/main';
import { HighlyAvailableDeployment } from '../../src';
import { deployment, ZONE } from '../rules/fixtures';

const plane = useControlPlane();
const nodes = zonedNodes({ a: 2, b: 2, c: 2 }, { labels: { 'node.kubernetes.io/environment': 'production' } });
const kubectl = (yaml, ...args) => plane().kubectl([...args, '-f', '-'], yaml);

test.each([
  ['client-side', []],
  ['server-side', ['--server-side']],
])('applied twice %s, the output of kustomize leaves no diff', (_, flags) => {
  const root = path.join(plane().dir, 'manifests');
  synthAll(root);
  const yaml = execFileSync(tool('kustomize'), ['build', path.join(root, 'production')], { encoding: 'utf8' });
  return Stage.run(plane(), nodes, [], async (stage) => {
    await stage.enter('shop');
    const live = () =>
      JSON.parse(plane().kubectl(['get', 'deployment,statefulset,pdb,hpa,service', '-n', 'shop', '-o', 'json'])).items;
    const generations = () => live().map(({ kind, metadata }) => `${kind} ${metadata.name} ${metadata.generation}`);
    kubectl(yaml, 'apply', ...flags);
    const first = generations();
    kubectl(yaml, 'apply', ...flags);
    await stage.settle();
    expect(generations()).toEqual(first);
    expect(kubectl(yaml, 'diff', ...flags)).toBe('');

    // An autoscaler writes to the scale subresource.
    await plane().api.must('PATCH', '/apis/apps/v1/namespaces/shop/deployments/web/scale?fieldManager=autoscaler', {
      spec: { replicas: 7 },
    });
    await stage.settle();
    expect(kubectl(yaml, 'diff', ...flags)).toBe('');
    kubectl(yaml, 'apply', ...flags);
    await stage.settle();
    expect(stage.running()).toHaveLength(7 + 3);

    expect(() => kubectl(yaml.replace('web:1.4', 'web:1.5'), 'diff', ...flags)).toThrow();
    plane().kubectl(['delete', 'hpa,service', '--all', '-n', 'shop']);
  });
});

describe('applies in place', () => {
  const containers = [{ image: 'example.org/web:1.4', portNumber: 8080 }];
  const yamlOf = (add) => {
    const app = new App();
    add(new Chart(app, 'shop'));
    return app.synthYaml();
  };

  /** The one Deployment keeps its uid, and rolls over to spread pods under a budget. */
  const expectInPlace = (before, after) =>
    Stage.run(plane(), nodes, [], async (stage) => {
      await stage.enter('default');
      const original = JSON.parse(kubectl(before, 'apply', '-o', 'json'));
      await stage.write('GET', objectUrl(original));
      await stage.settle();
      kubectl(after, 'apply');
      await stage.write('GET', objectUrl(original));
      await stage.settle();
      expect(stage.list('Deployment').map(({ metadata }) => metadata.uid)).toEqual([original.metadata.uid]);
      expect(stage.running().map(({ spec }) => spec.topologySpreadConstraints?.length)).toEqual(Array(6).fill(2));
      expect(stage.countBy(ZONE)).toEqual({ a: 2, b: 2, c: 2 });
      expect(stage.list('PodDisruptionBudget')).toMatchObject([
        { status: { currentHealthy: 6, disruptionsAllowed: 2 } },
      ]);
    });

  test("over cdk8s-plus's Deployment", () =>
    expectInPlace(
      yamlOf((chart) => new Deployment(chart, 'web', { containers, replicas: 6 })),
      yamlOf(
        (chart) => new HighlyAvailableDeployment(chart, 'web', { containers, replicas: 6, kubernetesVersion: '1.34' }),
      ),
    ));

  test('over a live workload, with its name and selectorLabels', () =>
    expectInPlace(
      Yaml.stringify(deployment(6)),
      yamlOf(
        (chart) =>
          new HighlyAvailableDeployment(chart, 'anything', {
            metadata: { name: 'web' },
            selectorLabels: { app: 'web' },
            containers,
            replicas: 6,
            kubernetesVersion: '1.34',
          }),
      ),
    ));
});
