// Holds what the check makes of an apply to what kubectl and the API server make of it.
import { objectUrl, useControlPlane } from '.';
import { runCheck } from '../../src/check/run';
import { differences } from '../../src/kubernetes/stored';
import { edited } from '../change/support';
import { file, list } from '../manifests/fixtures';
import { container, deployment, HOST, node, soft, spread, ZONE } from '../rules/fixtures';

const plane = useControlPlane();
const podOf = (object) => object.spec.template.spec;
const inPod = (spec) => ({ template: { spec } });
const toleration = (key) => ({ key, operator: 'Exists' });
const proxy = { ...container({ cpu: '1' }), name: 'proxy', ports: [{ containerPort: 80 }] };

const WRITTEN = deployment(3, {
  containers: [container({ cpu: '100m', memory: '1Gi' })],
  nodeSelector: { a: '1', b: '1' },
  tolerations: [toleration('a')],
  ...spread(soft(ZONE)),
});

/** What someone else patches, and what the next manifest changes. */
const CASES: [string, object, (manifest) => unknown][] = [
  ['a count', {}, (it) => delete it.spec.replicas],
  ['a count that another has changed', { replicas: 5 }, (it) => delete it.spec.replicas],
  ['a key of a node selector', {}, (it) => delete podOf(it).nodeSelector.b],
  ["a key beside another's", inPod({ nodeSelector: { c: '1' } }), (it) => delete podOf(it).nodeSelector.b],
  ["a node selector with another's key", inPod({ nodeSelector: { c: '1' } }), (it) => delete podOf(it).nodeSelector],
  ['a request', {}, (it) => delete podOf(it).containers[0].resources.requests.memory],
  [
    "resources with another's limit",
    inPod({ containers: [{ name: 'app', resources: { limits: { cpu: '2' } } }] }),
    (it) => delete podOf(it).containers[0].resources,
  ],
  ["a container beside another's", inPod({ containers: [proxy] }), (it) => (podOf(it).containers[0].name = 'main')],
  [
    'tolerations that another has changed',
    inPod({ tolerations: [toleration('b')] }),
    (it) => delete podOf(it).tolerations,
  ],
  ['nothing, where another has set a class', inPod({ priorityClassName: 'high' }), () => {}],
  [
    "a constraint beside another's",
    inPod(spread(soft(HOST))),
    (it) => (podOf(it).topologySpreadConstraints[0].maxSkew = 2),
  ],
  ['the constraints', {}, (it) => delete podOf(it).topologySpreadConstraints],
];

const byName = (items = [], key = 'name') => Object.fromEntries(items.map((item) => [item[key], item]));

function gist(spec, replicas: number) {
  const { nodeSelector, tolerations, priorityClassName, containers, topologySpreadConstraints } = spec;
  return {
    replicas,
    nodeSelector,
    tolerations,
    priorityClassName,
    constraints: byName(topologySpreadConstraints, 'topologyKey'),
    containers: byName(containers.map(({ name, resources }) => ({ name, resources }))),
  };
}

test.each([
  ['client', []],
  ['server', ['--server-side', '--force-conflicts']],
])("the object after a %s-side apply is the check's, from the live object's record alone", async (side, flags) => {
  const kubectl = (objects, ...args) =>
    plane().kubectl([...args, '-f', '-', '-o', 'json'], JSON.stringify(list(objects)));
  const base = CASES.map((_, index) => edited(WRITTEN, ({ metadata }) => (metadata.name = `${side}-${index}`)));
  const manifests = CASES.map(([, , edit], index) => edited(base[index], edit));
  kubectl(base, 'apply', ...flags);
  CASES.forEach(([, spec], index) => {
    if (Object.keys(spec).length === 0) return;
    plane().kubectl([
      'patch',
      'deployment',
      base[index].metadata.name,
      '--field-manager=other',
      '-p',
      JSON.stringify({ spec }),
    ]);
  });
  const dump = JSON.parse(kubectl(base, 'get', '--show-managed-fields')).items;
  kubectl(manifests, 'apply', ...flags);

  const clusterFile = file(list([node('a1'), ...dump]));
  const { workloads } = runCheck([file(list(manifests))], { clusterFile, fixes: false }).analysis.context;
  const wrong = {};
  for (const [index, manifest] of manifests.entries()) {
    const real = await plane().api.must('GET', objectUrl(manifest));
    const { set, replicas } = workloads.find(({ subject }) => subject.name === manifest.metadata.name);
    const paths = differences(gist(podOf(real), real.spec.replicas), gist(set.template.spec, replicas));
    if (paths.length > 0) wrong[CASES[index][0]] = paths;
  }
  expect(wrong).toEqual({});
});

test.each([
  ['default', undefined, true],
  ['written', { type: 'RollingUpdate', rollingUpdate: { maxSurge: '25%', maxUnavailable: '25%' } }, false],
  ['half-written', { rollingUpdate: { maxSurge: 1 } }, false],
])('a server-side apply of Recreate over a %s strategy is refused as the check says', (name, strategy, isRefused) => {
  const kubectl = (object, ...args) => plane().kubectl([...args, '-f', '-', '-o', 'json'], JSON.stringify(object));
  const live = JSON.parse(
    kubectl(deployment(0, {}, { name, strategy }), 'apply', '--server-side', '--show-managed-fields'),
  );
  const manifest = deployment(0, {}, { name, strategy: { type: 'Recreate' } });
  const update = expect(() => kubectl(manifest, 'apply', '--server-side'));
  (isRefused ? update : update.not).toThrow();
  const { findings } = runCheck([file(manifest)], { clusterFile: file(list([node('a1'), live])), fixes: false });
  expect(findings.map(({ rule }) => rule)).toEqual(isRefused ? ['change-refused'] : []);
});
