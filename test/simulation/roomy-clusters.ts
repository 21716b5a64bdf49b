// Seeded clusters around the limits of `hasAmpleRoom`: from empty to too full, and with at most one thing that must stop it.
import { liveInputOf, placed, sized } from './dumps';
import { CORDON } from '../../src/kubernetes/tolerations';
import { UNREACHABLE_TAINT } from '../../src/kubernetes/well-known';
import { Dice } from '../cluster/differential/generate';
import { claim, localStorageClass, localVolume } from '../cluster/harness/storage';
import { priorityClass, quota } from '../cluster/whole/objects';
import {
  apart,
  app,
  budget,
  container,
  daemonSet,
  deployment,
  existingPod,
  hard,
  HOST,
  node,
  required,
  soft,
  spread,
  statefulSet,
  term,
  ZONE,
} from '../rules/fixtures';

const POOL = 'example.org/pool';
const RACK = 'example.org/rack';
const GPU = 'example.org/gpu';

const nameOf = ({ metadata }): string => metadata.name;
const podOf = (workload) => workload.spec.template.spec;
const tolerating = (key: string, effect: string, tolerationSeconds?: number) => ({
  key,
  operator: 'Exists',
  effect,
  tolerationSeconds,
});

function generateNodes(dice: Dice): any[] {
  const zones = [...'abcd'.slice(0, dice.between(2, 4))];
  const sizes = dice.pick([[4], [4], [4, 4, 8], [2, 16]]);
  const [spot, pods] = [dice.pick([0, 0.3]), dice.pick(['110', '110', '110', '3'])];
  return Array.from({ length: dice.chance(0.01) ? 110 : dice.between(4, 16) }, (_, i) =>
    node(`n${i}`, {
      zone: zones[i % zones.length],
      cpu: `${dice.pick(sizes)}`,
      memory: '8Gi',
      pods,
      resources: dice.maybe(0.4, () => ({ [GPU]: '1' })),
      labels: {
        [POOL]: dice.pick(['general', 'general', 'fast']),
        [RACK]: `r${dice.between(1, 4)}`,
        'karpenter.sh/capacity-type': dice.maybe(spot, () => 'spot'),
      },
    }),
  );
}

function generateWorkload(dice: Dice, name: string, sizes: string[]): any {
  const labelSelector = app(name);
  const pod = {
    containers: [container({ cpu: dice.pick(sizes), memory: dice.pick(['0', '128Mi', '128Mi', '1Gi']) })],
    ...dice.pick([
      {},
      {},
      spread(soft(ZONE, { labelSelector }), soft(HOST, { labelSelector })),
      spread(hard(HOST, { labelSelector })),
      apart(term(HOST, dice.pick([name, 'w0']))),
      { nodeSelector: { [POOL]: 'general' } },
      { priorityClassName: 'high' },
      { tolerations: [tolerating(CORDON.key, CORDON.effect)] },
      { tolerations: [tolerating(UNREACHABLE_TAINT, 'NoExecute', dice.pick([20, undefined]))] },
    ]),
  };
  const replicas = dice.between(1, 4);
  return dice.chance(0.7)
    ? deployment(replicas, pod, { name, strategy: dice.maybe(0.2, () => ({ type: 'Recreate' })) })
    : statefulSet(replicas, pod, { name, podManagementPolicy: dice.pick(['OrderedReady', 'Parallel']) });
}

function generateBudgets(dice: Dice, names: string[]) {
  const limit = () =>
    dice.pick([{ maxUnavailable: 1 }, { maxUnavailable: 1 }, { maxUnavailable: 0 }, { minAvailable: 2 }]);
  const own = names.filter(() => dice.chance(0.7)).map((name) => budget({ selector: app(name), ...limit() }, name));
  const selector = { matchExpressions: [{ key: 'app', operator: 'In', values: names.slice(0, 2) }] };
  return dice.chance(0.15) ? [...own, budget({ selector, ...limit() }, 'shared')] : own;
}

const autoscalerOf = ({ apiVersion, kind, metadata: { name }, spec: { replicas } }) => ({
  apiVersion: 'autoscaling/v2',
  kind: 'HorizontalPodAutoscaler',
  metadata: { name },
  spec: { scaleTargetRef: { apiVersion, kind, name }, minReplicas: replicas, maxReplicas: replicas + 5 },
});

/** `last` is a workload, and `others` the cluster's objects that are no workloads. */
const TWISTS: ((parts: { last: any; nodes: any[]; others: any[]; settings: any }) => unknown)[] = [
  ({ last }) => Object.assign(podOf(last), spread(hard(ZONE, { labelSelector: app(nameOf(last)) }))),
  ({ last }) => Object.assign(podOf(last), apart(term(ZONE, nameOf(last)))),
  ({ last }) => (podOf(last).affinity = { podAffinity: required(term(HOST, 'w0')) }),
  ({ last }) => {
    podOf(last).containers[0].ports = [{ containerPort: 80, hostPort: 80 }];
    last.spec.replicas = 4;
  },
  ({ last }) => (podOf(last).containers[0].resources.requests[GPU] = '1'),
  ({ last }) => (podOf(last).securityContext = { seccompProfile: { type: 'Unconfined' } }),
  ({ last }) => {
    podOf(last).tolerations = [
      tolerating(UNREACHABLE_TAINT, 'NoSchedule'),
      tolerating(UNREACHABLE_TAINT, 'NoExecute', 9),
    ];
  },
  ({ last, nodes, others }) => {
    Object.assign(last, { kind: 'StatefulSet' }).spec.volumeClaimTemplates = [claim('data', 'local')];
    others.push(...nodes.map((each) => ({ ...localVolume('local', nameOf(each)), status: { phase: 'Available' } })));
  },
  ({ last, nodes }) => {
    Object.assign(podOf(last), apart(term(HOST, nameOf(last))));
    for (const each of nodes) each.metadata.labels[HOST] = each.metadata.labels[ZONE];
  },
  ({ last, nodes }) => {
    podOf(last).tolerations = [tolerating('node.kubernetes.io/not-ready', undefined)];
    nodes.push({ ...node('down', { zone: 'a' }) });
    nodes.at(-1).status.conditions = [{ type: 'Ready', status: 'False' }];
  },
  ({ last, others }) => others.push(existingPod('bare', 'n0', sized('0'), { labels: { app: nameOf(last) } })),
  ({ others }) => others.push(quota({ pods: 2 })),
  ({ settings }) => (settings.drain = { surge: 1 }),
];

/** These change the pods of the dump, so that they differ from what their owner makes now. */
const LIVE_TWISTS: ((parts: { last: any; pods: any[]; others: any[] }) => unknown)[] = [
  ({ pods }) => (pods[0].status.conditions[0].status = 'False'),
  ({ pods, others }) => {
    for (const { metadata } of pods) metadata.labels.guarded = metadata.name.endsWith('0') ? 'no' : 'yes';
    others.push(budget({ selector: { matchLabels: { guarded: 'yes' } }, minAvailable: 1 }, 'guard'));
  },
  ({ last }) => {
    last.spec.template = structuredClone(last.spec.template);
    podOf(last).nodeSelector = { [POOL]: 'gone' };
    Object.assign(last, { status: { updateRevision: 'hash2' } }).spec.updateStrategy = { type: 'OnDelete' };
  },
];

const BASELINE = {
  apiVersion: 'v1',
  kind: 'Namespace',
  metadata: { name: 'default', labels: { 'pod-security.kubernetes.io/enforce': 'baseline' } },
};

/** An audit, a change to one workload, or a fresh install. */
export function generateRoomyCluster(seed: number) {
  const dice = new Dice(seed);
  const nodes = generateNodes(dice);
  const names = Array.from({ length: dice.between(1, 4) }, (_, i) => `w${i}`);
  const sizes = dice.pick([['0', '100m'], ['100m', '500m'], ['100m', '900m'], ['1100m'], ['1400m', '2100m']]);
  const workloads = names.map((name) => generateWorkload(dice, name, sizes));
  const last = workloads.at(-1);
  const places = nodes.map(nameOf);
  const others: any[] = [priorityClass('high', 1000), localStorageClass('local'), ...generateBudgets(dice, names)];
  if (dice.chance(0.2)) others.push(existingPod('bare', dice.pick(places), sized('500m')));
  if (dice.chance(0.3)) others.push(...placed(daemonSet(sized(dice.pick(['100m', '2500m']))), places));
  if (dice.chance(0.3)) others.push(autoscalerOf(workloads[0]));
  const settings = {
    drain: dice.pick([{}, {}, { parallel: 2 }, { parallel: '80%' }]),
    losses: dice.maybe(0.3, () => [RACK]),
    topologyKey: dice.pick([ZONE, ZONE, RACK]),
    settings: { seeds: [seed % 10, 10] },
  };

  const twist = dice.below(2 * (TWISTS.length + LIVE_TWISTS.length));
  TWISTS[twist]?.({ last, nodes, others, settings });
  if (podOf(last).securityContext) others.push(BASELINE);
  const live = workloads.map((each) => placed(each, dice.shuffled(places).slice(0, each.spec.replicas)));
  LIVE_TWISTS[twist - TWISTS.length]?.({ last, pods: live.at(-1).filter(({ kind }) => kind === 'Pod'), others });

  const changed = structuredClone(workloads[0]);
  podOf(changed).containers[0].resources.requests.cpu = '150m';
  const input = dice.pick([
    () => liveInputOf([nodes, ...live, others], [], settings),
    () => liveInputOf([nodes, ...live, others], [changed], settings),
    () => liveInputOf([nodes, others], workloads, { ...settings, start: 'fresh' }),
  ])();
  // Without the fields that stayed undefined.
  return JSON.parse(JSON.stringify(input));
}
