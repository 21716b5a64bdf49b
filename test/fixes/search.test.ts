import { applyFix, findingsWithFixes } from './apply';
import { RULES } from '../../src/analysis';
import { generateCase } from '../cluster/differential/generate';
import { CASES } from '../rules/cases';
import {
  apart,
  app,
  budget,
  check,
  container,
  daemonSet,
  deployment,
  hard,
  HOST,
  node,
  soft,
  spread,
  statefulSet,
  term,
  ZONE,
  zonedNodes,
} from '../rules/fixtures';
import { scenarios } from '../scenarios';

const three = zonedNodes({ a: 1, b: 1, c: 1 });
const six = zonedNodes({ a: 2, b: 2, c: 2 });
const large = { containers: [container({ cpu: 8 })] };
const isError = ({ severity }) => severity === 'error';
const keyOf = ({ rule, object }) => `${rule} ${object}`;
const quorum = (replicas, pod = spread(hard(ZONE))) => ({
  ...statefulSet(replicas, pod),
  metadata: { name: 'web', annotations: { 'cdk8s-ha/quorum': 'true' } },
});

/** Carries the fix out, checks again from the start, and expects the finding gone and nothing as bad in its place. */
function expectProven(input, finding, more = {}) {
  const before = check(input.nodes, input.objects, more).findings.map(keyOf);
  const fixed = applyFix(input, finding.fix);
  const after = check(fixed.nodes, fixed.objects, more).findings;
  expect(after.map(keyOf)).not.toContain(keyOf(finding));
  expect(after.filter((each) => (isError(each) || !isError(finding)) && !before.includes(keyOf(each)))).toEqual([]);
}

function fixFor(rule, nodes, objects, more = {}) {
  const [finding] = findingsWithFixes(nodes, objects, more, (each) => each.rule === rule);
  if (finding.fix) expectProven({ nodes, objects }, finding, more);
  return finding;
}

const patchOf = ({ fix }: any) => fix.patches.flatMap(({ patch }) => patch);
const CONSTRAINT = '/spec/template/spec/topologySpreadConstraints/0';

// A lone pod under a budget has none: only its owner knows whether it can run twice, or may be down in each drain.
const mendable = scenarios.filter(({ name }) => name !== 'one-replica-budget');

test.each(mendable)('every error of the scenario $name has a fix that works', (scenario) => {
  const errors = findingsWithFixes(scenario.nodes, scenario.objects, {}, isError);
  expect(errors.filter(({ fix }) => fix === undefined)).toEqual([]);
  for (const finding of errors) expectProven(scenario, finding);
});

test('the fixes for generated cases work, and none takes away a budget, a constraint, a replica or a request', () => {
  const outline = ({ objects }) =>
    objects.map(({ spec }) => [
      spec.template?.spec.containers,
      (spec.template?.spec.topologySpreadConstraints ?? []).length,
      spec.replicas ?? 0,
    ]);
  let fixes = 0;
  for (let seed = 1; seed <= 12; seed++) {
    const input = generateCase(seed);
    for (const finding of findingsWithFixes(input.nodes, input.objects, {}, isError).filter(({ fix }) => fix)) {
      expectProven(input, finding);
      const after = outline(applyFix(input, finding.fix));
      outline(input).forEach(([containers, constraints, replicas], index) => {
        expect(after[index][0]).toEqual(containers);
        expect([after[index][1] >= constraints, after[index][2] >= replicas]).toEqual([true, true]);
      });
      fixes++;
    }
  }
  expect(fixes).toBeGreaterThan(4);
}, 240_000);

describe('each rule', () => {
  const OWNERS_CHOICE = [
    'pods-refused',
    'budgets-overlap',
    'single-replica',
    'single-zone',
    'no-readiness-probe',
    'budget-selects-nothing',
    'autoscaler-targets-nothing',
    'autoscaler-lacks-requests',
    'down-now',
    'change-refused',
    'service-goes-dark',
    'reference-broken',
    'apply-outage',
    'sets-share-zone',
    'service-selects-nothing',
    'service-not-on-every-node',
    'blocks-node-rotation',
    'drain-too-slow',
    'shutdown-cut-short',
    'not-simulated',
  ];
  // Their cases need a kind of node that the cluster lacks: a larger one, and one that it may use and that is not a spot node.
  // An added outage needs a base, and in the case of a dependency the cause is a DaemonSet.
  const APART = ['pods-pending', 'all-on-spot', 'outage-added', 'dependency-goes-down'];
  const ids = RULES.map(({ id }) => id).filter((id) => !APART.includes(id));

  test.each(ids.filter((id) => !OWNERS_CHOICE.includes(id)))('%s has a fix for its case', (id) => {
    const [nodes, objects, more] = CASES[id][0];
    expect(fixFor(id, nodes, objects, more).fix).toBeDefined();
  });

  test.each(OWNERS_CHOICE)('%s leaves its case to the owner, and says so', (id) => {
    const [nodes, objects, more] = CASES[id][0];
    expect(fixFor(id, nodes, objects, more)).toMatchObject({
      fix: undefined,
      remedy: expect.stringContaining("the owner's"),
    });
  });
});

describe('edits', () => {
  test('the smallest one wins: a policy before a looser or a soft constraint', () => {
    const nodes = [...six, node('control', { zone: 'a', taints: [{ key: 'control', effect: 'NoSchedule' }] })];
    const finding = fixFor('pods-pending', nodes, [deployment(7, spread(hard(HOST)))]);
    expect(patchOf(finding)).toEqual([{ op: 'add', path: `${CONSTRAINT}/nodeTaintsPolicy`, value: 'Honor' }]);
    expect(finding.remedy).toBe('Set nodeTaintsPolicy: Honor on the hostname constraint.');
  });

  test('none uses a field that the cluster lacks', () => {
    const nodes = [...six, node('control', { zone: 'a', taints: [{ key: 'control', effect: 'NoSchedule' }] })];
    const finding = fixFor('pods-pending', nodes, [deployment(7, spread(hard(HOST)))], { kubernetesVersion: 25 });
    expect(patchOf(finding)).toEqual([{ op: 'replace', path: `${CONSTRAINT}/maxSkew`, value: 2 }]);
  });

  test('two are combined where the first uncovers another fault', () => {
    const taints = [{ key: 'dedicated', value: 'web', effect: 'NoSchedule' }];
    const nodes = zonedNodes({ a: 1, b: 1, c: 1 }, { labels: { pool: 'web' }, taints });
    const finding = fixFor('pods-pending', nodes, [
      deployment(3, { nodeSelector: { pool: 'web' }, ...apart(term(HOST)) }),
    ]);
    expect(patchOf(finding).map(({ path }) => path)).toEqual(['/spec/template/spec/tolerations', '/spec/strategy']);
  });

  test('one that would add an outage is combined with one that prevents it', () => {
    const { nodes, objects } = generateCase(94145);
    expect(fixFor('spread-selector-mismatch', nodes, objects).remedy).toBe(
      'Set labelSelector: app=web on the hostname constraint, and set maxSkew: 1 on the zone constraint.',
    );
  });

  test('a taint is not tolerated on nodes that the pods did not ask for', () => {
    const reserved = zonedNodes({ d: 3 }, { taints: [{ key: 'gpu', effect: 'NoSchedule' }] });
    expect(fixFor('pods-pending', [...three, ...reserved], [deployment(7, large)]).fix.patches).toEqual([]);
  });

  test('on a pool that starts from zero, minDomains spreads the pods', () => {
    const nodePools = [{ name: 'work', zones: ['a', 'b', 'c'], cpu: '8', memory: '32Gi', maxNodes: 9 }];
    const pod = spread(hard(ZONE, { nodeTaintsPolicy: 'Honor' }), hard(HOST, { nodeTaintsPolicy: 'Honor' }));
    const finding = fixFor('single-node', [], [deployment(3, pod), budget()], { nodePools });
    expect(patchOf(finding)).toEqual([{ op: 'add', path: `${CONSTRAINT}/minDomains`, value: 2 }]);
  });

  test("a budget is narrowed to leave out a Job's pods, or a workload that has its own", () => {
    const job = {
      apiVersion: 'batch/v1',
      kind: 'Job',
      metadata: { name: 'migrate' },
      spec: { template: deployment(1).spec.template },
    };
    expect(fixFor('budget-allows-no-eviction', six, [deployment(3), job, budget()]).remedy).toContain('!job-name');

    const wide = budget(
      { selector: { matchExpressions: [{ key: 'app', operator: 'Exists' }] }, maxUnavailable: 1 },
      'all',
    );
    const objects = [deployment(3), deployment(3, {}, { name: 'api' }), budget(), wide];
    expect(fixFor('budgets-overlap', six, objects).remedy).toContain('app notin (web)');
  });

  test("another workload's anti-affinity is loosened where it is what keeps the pods out", () => {
    const api = deployment(
      3,
      { ...apart(term(ZONE)), ...spread(hard(ZONE, { labelSelector: app('api') })) },
      { name: 'api' },
    );
    // Either may be deployed first and keep the other out. Findings follow the file, so the first is web's.
    const { fix, remedy } = fixFor('pods-pending', six, [deployment(2), api]);
    expect(fix.patches.map(({ object }) => object)).toEqual(['Deployment/default/api']);
    expect(remedy).toContain('In Deployment/default/api, make the required anti-affinity on zone a preferred one');
  });

  test('a DaemonSet gives up its surge, since it may not have both limits', () => {
    const agent: any = daemonSet({ containers: [container(undefined, { ports: [{ hostPort: 80 }] })] });
    agent.spec.updateStrategy = { rollingUpdate: { maxSurge: 1, maxUnavailable: 0 } };
    const { objects } = applyFix({ nodes: three, objects: [agent] }, fixFor('rollout-stuck', three, [agent]).fix);
    expect(objects[0].spec.updateStrategy.rollingUpdate).toEqual({ maxSurge: 0, maxUnavailable: 1 });
  });

  test('a diff shows the changed fields, and nothing of the containers', () => {
    const web = deployment(3, {
      ...apart(term(HOST)),
      containers: [container(undefined, { env: [{ value: 'secret' }] })],
    });
    expect(fixFor('rollout-stuck', three, [web]).fix.diff.split('\n')).toEqual([
      '--- Deployment/default/web',
      '+++ Deployment/default/web',
      ' kind: Deployment',
      ' spec:',
      '+  strategy:',
      '+    rollingUpdate:',
      '+      maxUnavailable: 1',
    ]);
  });
});

describe('nodes', () => {
  const total = ({ fix }: any) => fix.addNodes.reduce((sum, { count }) => sum + count, 0);

  // A node holds two of the large pods.
  test.each([
    [{ a: 1, b: 1, c: 1 }, 6, 2],
    [{ a: 2, b: 2, c: 2 }, 12, 3],
    [{ a: 4, b: 1, c: 1 }, 10, 3],
    [{ a: 5, b: 5 }, 16, 6],
  ])('to lose a zone of %j with %i pods takes %i more, and no fewer do', (zones, replicas, needed) => {
    const nodes = zonedNodes(zones);
    const objects = [deployment(replicas, { ...large, ...spread(soft(ZONE)) })];
    const finding = fixFor('zone-loss-unrecovered', nodes, objects);
    expect([finding.fix.patches, total(finding)]).toEqual([[], needed]);
    for (const { like } of finding.fix.addNodes) {
      const addNodes = finding.fix.addNodes.map((each) => ({
        ...each,
        count: each.count - Number(each.like === like),
      }));
      const fewer = applyFix({ nodes, objects }, { ...finding.fix, addNodes });
      expect(check(fewer.nodes, fewer.objects).rules).toContain('zone-loss-unrecovered');
    }
  });

  test("a node goes to the zone of the pods' disks", () => {
    const store = statefulSet(3, spread(hard(ZONE)), { volumeClaimTemplates: [{}], replicas: 4 });
    const finding = fixFor('drain-blocked', zonedNodes({ a: 1, b: 2 }), [store, budget()]);
    expect(finding.fix.addNodes).toEqual([{ like: 'a1', count: 1 }]);
  });

  test('none is offered for a pod that no node can hold, nor for a zone that the cluster lacks', () => {
    expect(
      fixFor('pods-pending', three, [deployment(2, { containers: [container({ cpu: 17 })] })]).fix,
    ).toBeUndefined();
    expect(fixFor('quorum-lost', zonedNodes({ a: 2, b: 2 }), [quorum(3)]).fix).toBeUndefined();
  });
});

test('where nothing helps, the remedy says what was tried', () => {
  const pod = {
    ...spread(hard('rack')),
    affinity: { podAffinity: { requiredDuringSchedulingIgnoredDuringExecution: [term(HOST, 'gone')] } },
  };
  expect(fixFor('pods-pending', three, [deployment(2, pod)]).remedy).toMatch(
    /^Give the nodes the label that the constraint names. Nothing that was tried .*ScheduleAnyway/,
  );
});

test('fixes that were tried in one run each work alone, and a second search finds the same', () => {
  const nodes = [
    ...zonedNodes({ a: 4, b: 4, c: 4 }),
    node('control', { zone: 'a', taints: [{ key: 'control', effect: 'NoSchedule' }] }),
  ];
  const objects = ['a', 'b', 'c', 'd'].flatMap((name) => [
    deployment(13, spread(hard(HOST, { labelSelector: app(`pending-${name}`) })), { name: `pending-${name}` }),
    deployment(3, spread(soft(ZONE, { labelSelector: app(`held-${name}`) })), { name: `held-${name}` }),
    budget({ selector: app(`held-${name}`), minAvailable: 3 }, `held-${name}`),
  ]);
  const errors = findingsWithFixes(nodes, objects, {}, isError);
  expect(errors).toHaveLength(8);
  for (const finding of errors) expectProven({ nodes, objects }, finding);
  expect(findingsWithFixes(nodes, objects, {}, isError)).toEqual(errors);
}, 120_000);
