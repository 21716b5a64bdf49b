// Does what a finding's remedy says, going by its words alone, and expects the finding to go.
import {
  apart,
  app,
  budget,
  check,
  container,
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
} from './fixtures';
import { scenarios } from '../scenarios';

const KEYS = { hostname: HOST, zone: ZONE };
const workloadOf = ({ objects }) => objects.find(({ spec }) => spec.template).spec;
const podOf = (input) => workloadOf(input).template.spec;
const constraintOn = (input, name) =>
  podOf(input).topologySpreadConstraints.find(({ topologyKey }) => topologyKey === (KEYS[name] ?? name));
const addNode = (input, zone = 'a') => input.nodes.push(node(`added${input.nodes.length}`, { zone }));

const STEPS: [RegExp, (input, ...words: string[]) => unknown][] = [
  [
    /Set (node\w+Policy): Honor on the (\w+) constraint/,
    (input, policy, name) => (constraintOn(input, name)[policy] = 'Honor'),
  ],
  [
    /Lower minDomains to (\d+)/,
    (input, count) => (podOf(input).topologySpreadConstraints[0].minDomains = Number(count)),
  ],
  [
    /set whenUnsatisfiable: ScheduleAnyway on the (\w+) constraint/,
    (input, name) => (constraintOn(input, name).whenUnsatisfiable = 'ScheduleAnyway'),
  ],
  [/Add a toleration for (\S+):(\w+)/, (input, key, effect) => (podOf(input).tolerations = [{ key, effect }])],
  [
    /Set strategy.rollingUpdate.maxUnavailable: 1/,
    (input) => (workloadOf(input).strategy = { rollingUpdate: { maxUnavailable: 1 } }),
  ],
  [
    /Set maxUnavailable: 1 in place of minAvailable/,
    ({ objects }) => (objects.at(-1).spec = { selector: app(), maxUnavailable: 1 }),
  ],
  [
    /Make the anti-affinity on \w+ preferred/,
    (input) => {
      const [podAffinityTerm] = podOf(input).affinity.podAntiAffinity.requiredDuringSchedulingIgnoredDuringExecution;
      podOf(input).affinity.podAntiAffinity = {
        preferredDuringSchedulingIgnoredDuringExecution: [{ weight: 100, podAffinityTerm }],
      };
    },
  ],
  [
    /Add a topology spread constraint on (\S+)/,
    (input, key) => (podOf(input).topologySpreadConstraints ??= []).push(hard(key)),
  ],
  [/Give the (\w+) constraint maxSkew: 1/, (input, name) => Object.assign(constraintOn(input, name), hard(KEYS[name]))],
  [/lower the request for cpu/, (input) => (podOf(input).containers[0].resources.requests.cpu = '100m')],
  [/Reach the pods through a Service/, (input) => delete podOf(input).containers[0].ports],
  [/Correct the nodeSelector/, (input) => delete podOf(input).nodeSelector],
  [/Run (\d+) members/, (input, count) => (workloadOf(input).replicas = Number(count))],
  [/Give it nodes in three zones/, (input) => addNode(input, 'c')],
  [/Give it nodes that it may use in another zone/, (input) => addNode(input, 'b')],
  [/Add a node in zone (\w+)/, (input, zone) => addNode(input, zone)],
  [/^Add a node/, (input) => addNode(input)],
];

const three = zonedNodes({ a: 1, b: 1, c: 1 });
const quorum = (replicas) => ({
  ...statefulSet(replicas, spread(hard(ZONE))),
  metadata: { name: 'web', annotations: { 'cdk8s-ha/quorum': 'true' } },
});
const large = { containers: [container({ cpu: 8 })] };
const CASES = [
  ...scenarios,
  ...Object.entries({
    'too large': [three, [deployment(7, large)]],
    'no room to surge': [three, [deployment(6, large, { strategy: { rollingUpdate: { maxUnavailable: 0 } } })]],
    'no room to drain into': [three, [deployment(6, large), budget()]],
    'host port': [three, [deployment(4, { containers: [container(undefined, { ports: [{ hostPort: 80 }] })] })]],
    'wrong selector': [three, [deployment(2, { nodeSelector: { pool: 'gone' } })]],
    'domains outside the selector': [
      three,
      [deployment(3, { nodeSelector: { [ZONE]: 'a' }, ...spread(hard(ZONE, { nodeAffinityPolicy: 'Ignore' })) })],
    ],
    'one node': [zonedNodes({ a: 1 }), [deployment(2), budget()]],
    'one zone': [zonedNodes({ a: 3 }), [deployment(2)]],
    'loose spread': [
      [node('a1', { zone: 'a', cpu: '64' }), node('b1', { zone: 'b', cpu: '1' })],
      [deployment(2, { containers: [container({ cpu: 1 })], ...spread(soft(HOST, { maxSkew: 50 })) })],
    ],
    'small zone outside the sample': [zonedNodes({ a: 200, b: 20 }), [deployment(3, spread(soft(ZONE)))]],
    'quorum on two zones': [zonedNodes({ a: 2, b: 2 }), [quorum(3)]],
    'quorum of four': [three, [quorum(4)]],
    'volumes in a zone of one node': [
      zonedNodes({ a: 1, b: 2 }),
      [statefulSet(4, spread(hard(ZONE)), { volumeClaimTemplates: [{}] }), budget()],
    ],
    'anti-affinity on every zone': [three, [deployment(3, apart(term(ZONE)))]],
  }).map(([name, [nodes, objects]]) => ({ name, nodes, objects })),
];

const DRILL_RULES = [
  'pods-pending',
  'rollout-stuck',
  'drain-blocked',
  'single-node',
  'quorum-lost',
  'single-zone',
  'zone-loss-unrecovered',
];
const found = CASES.flatMap(({ name, nodes, objects }) =>
  check(nodes, objects)
    .findings.filter(({ rule }) => DRILL_RULES.includes(rule))
    .map((finding) => ({ name, nodes, objects, ...finding })),
);

test('the cases raise every rule that rests on a drill', () => {
  expect(new Set(found.map(({ rule }) => rule))).toEqual(new Set(DRILL_RULES));
});

test.each(found)('$name, $rule: $remedy', ({ nodes, objects, rule, remedy }) => {
  const input = JSON.parse(JSON.stringify({ nodes, objects }));
  const [pattern, follow] = STEPS.find(([words]) => words.test(remedy));
  follow(input, ...pattern.exec(remedy).slice(1));
  expect(check(input.nodes, input.objects).rules).not.toContain(rule);
});
