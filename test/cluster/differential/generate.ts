// Seeded clusters and manifests of the kind that people have.
import { Random } from '../../../src/simulation/random';
import {
  app,
  budget,
  container,
  deployment,
  existingPod,
  HOST,
  node,
  preferred,
  required,
  statefulSet,
  ZONE,
} from '../../rules/fixtures';

export interface Case {
  readonly nodes: any[];

  /** Pods among them are existing ones. */
  readonly objects: any[];
}

const RACK = 'example.org/rack';
export const POOL = 'example.org/pool';
export const DEDICATED = { key: 'example.org/dedicated', value: 'batch', effect: 'NoSchedule' };
const RESERVE = { key: 'example.org/reserve', effect: 'PreferNoSchedule' };
const CORDON = { key: 'node.kubernetes.io/unschedulable', effect: 'NoSchedule' };
const NAMES = ['web', 'api', 'db'];

export class Dice extends Random {
  chance(probability: number) {
    return this.fraction() < probability;
  }

  /** The value, or else undefined. */
  maybe<T>(probability: number, make: () => T) {
    return this.chance(probability) ? make() : undefined;
  }

  between(least: number, most: number) {
    return least + this.below(most - least + 1);
  }
}

/** Nodes, and pods that fill some of them. */
export function generateCluster(dice: Dice): Case {
  const nodes = [];
  const objects = [];
  const unlabelled = dice.pick([0, 0, 0, 0, 0, 0, 0.3, 1]);
  for (const zone of 'abcd'.slice(0, dice.pick([1, 2, 2, 2, 3, 3, 3, 3, 3, 3, 3, 4, 4, 4]))) {
    for (let i = dice.pick([1, 2, 2, 2, 3]); i > 0; i--) {
      const cpu = dice.pick([1, 2, 4, 4, 8, 8, 16]);
      const cordoned = dice.chance(0.06);
      const taints = [dice.maybe(0.1, () => DEDICATED), dice.maybe(0.06, () => RESERVE), cordoned && CORDON].filter(
        Boolean,
      );
      nodes.push(
        node(`${zone}${i}`, {
          zone: dice.chance(unlabelled) ? undefined : zone,
          labels: {
            [POOL]: dice.pick(['general', 'general', 'general', 'fast']),
            ...dice.maybe(0.93, () => ({ [RACK]: `r${dice.between(1, 3)}` })),
          },
          taints,
          unschedulable: cordoned,
          cpu: `${cpu}`,
          memory: `${cpu * dice.pick([2, 4])}Gi`,
          pods: dice.chance(0.05) ? '3' : '110',
        }),
      );
      const used = dice.pick([0, 0, 0, 0, 0, 0.3, 0.6, 0.95, 1]);
      const containers = [container({ cpu: `${cpu * used * 1000}m`, memory: '1Gi' })];
      if (used > 0) {
        objects.push(existingPod(`${used > 0.9 ? 'full' : 'busy'}-${zone}${i}`, `${zone}${i}`, { containers }));
      }
    }
  }
  return { nodes, objects };
}

function constraints(dice: Dice, name, others, revisionLabel, strictness) {
  return [
    [ZONE, 0.6],
    [HOST, 0.55],
    [RACK, 0.12],
  ]
    .filter(([, chance]) => dice.chance(chance as number))
    .map(([topologyKey]) => {
      const isHard = dice.chance(strictness);
      const shared = { matchExpressions: [{ key: 'app', operator: 'In', values: [name, ...others] }] };
      return {
        topologyKey,
        maxSkew: dice.pick([1, 1, 1, 2, 3]),
        whenUnsatisfiable: isHard ? 'DoNotSchedule' : 'ScheduleAnyway',
        labelSelector: dice.chance(0.85)
          ? app(name)
          : dice.pick([shared, shared, shared, app(dice.pick(NAMES)), undefined]),
        minDomains: dice.maybe(isHard ? 0.15 : 0, () => dice.between(2, 4)),
        nodeAffinityPolicy: dice.maybe(0.2, () => dice.pick(['Honor', 'Ignore'])),
        nodeTaintsPolicy: dice.maybe(0.65, () => dice.pick(['Honor', 'Honor', 'Honor', 'Ignore'])),
      };
    })
    .map((each) => ({ ...each, matchLabelKeys: dice.maybe(each.labelSelector ? 0.4 : 0, () => [revisionLabel]) }));
}

function affinity(dice: Dice, name, others, revisionLabel, strictness) {
  const term = (target) => ({
    topologyKey: dice.pick([HOST, HOST, ZONE]),
    labelSelector: app(target),
    matchLabelKeys: dice.maybe(target === name ? 0.25 : 0, () => [revisionLabel]),
  });
  const terms = (target) =>
    dice.chance(strictness) ? required(term(target)) : preferred(term(target), dice.pick([10, 50, 100]));
  const pool = { matchExpressions: [{ key: POOL, operator: dice.pick(['In', 'NotIn']), values: ['fast'] }] };
  return {
    podAntiAffinity: dice.maybe(0.35, () => terms(dice.pick([name, name, ...others]))),
    podAffinity: dice.maybe(0.12, () => terms(dice.pick([name, ...others, ...others]))),
    nodeAffinity: dice.maybe(0.15, () =>
      dice.chance(strictness)
        ? { requiredDuringSchedulingIgnoredDuringExecution: { nodeSelectorTerms: [pool] } }
        : { preferredDuringSchedulingIgnoredDuringExecution: [{ weight: dice.between(1, 100), preference: pool }] },
    ),
  };
}

/** `strictness` is the chance that a setting is hard rather than soft. */
export function generatePod(dice: Dice, name, others, revisionLabel, strictness) {
  const size = () => ({
    cpu: dice.pick(['50m', '100m', '100m', '250m', '0.5', '1']),
    memory: dice.maybe(0.7, () => dice.pick(['128Mi', '512Mi', '1G'])),
  });
  const resources = () =>
    dice.pick([{ requests: size() }, { requests: size() }, { requests: size() }, { limits: size() }, {}]);
  const ports = dice.maybe(0.25 * strictness, () => [{ containerPort: 8080, hostPort: dice.pick([80, 443]) }]);
  const tolerations = [
    dice.maybe(0.25, () => ({ key: DEDICATED.key, operator: 'Exists' })),
    dice.maybe(0.02, () => ({ key: 'node.kubernetes.io/unreachable', operator: 'Exists', effect: 'NoExecute' })),
    dice.maybe(0.01, () => ({ operator: 'Exists' })),
  ];
  return {
    containers: [container({}, { resources: resources(), ports })],
    initContainers: dice.maybe(0.2, () => [
      container({}, { name: 'init', resources: resources(), restartPolicy: dice.maybe(0.4, () => 'Always') }),
    ]),
    nodeSelector: dice.maybe(0.12, () => ({ [POOL]: 'general' })),
    tolerations: tolerations.filter(Boolean),
    affinity: affinity(dice, name, others, revisionLabel, strictness),
    topologySpreadConstraints: constraints(dice, name, others, revisionLabel, strictness),
  };
}

export function generateWorkload(dice: Dice, name, others, strictness) {
  const replicas = dice.pick([1, 2, 2, 2, 3, 3, 3, 3, 3, 3, 4, 4, 5, 5, 6, 6, 8]);
  if (dice.chance(0.3)) {
    const pod = generatePod(dice, name, others, 'controller-revision-hash', strictness);
    return statefulSet(replicas, pod, { name, podManagementPolicy: dice.pick(['OrderedReady', 'Parallel']) });
  }
  const rolling = (maxSurge, maxUnavailable) => ({
    type: 'RollingUpdate',
    rollingUpdate: { maxSurge, maxUnavailable },
  });
  const strategy = dice.pick([
    undefined,
    undefined,
    { type: 'Recreate' },
    rolling(1, 0),
    rolling('25%', 0),
    rolling(0, 1),
    rolling('50%', '50%'),
    rolling(0, '10%'),
  ]);
  return deployment(replicas, generatePod(dice, name, others, 'pod-template-hash', strictness), { name, strategy });
}

/** One pod a node, and about as many pods as nodes: where rollouts and drains run out of room. */
function crowd(dice: Dice, { metadata, spec }, nodes, objects) {
  const pod = spec.template.spec;
  const usable = nodes.filter(
    (each) =>
      each.spec.taints.length === 0 && !objects.some(({ metadata: { name } }) => name === `full-${each.metadata.name}`),
  );
  spec.replicas = Math.max(1, usable.length - dice.pick([0, 0, 0, 1]));
  if (spec.strategy) spec.strategy = { rollingUpdate: { maxSurge: 1, maxUnavailable: dice.pick([0, 0, 1]) } };
  if (dice.chance(0.3)) pod.containers[0].ports = [{ containerPort: 8080, hostPort: 8080 }];
  else pod.affinity.podAntiAffinity = required({ topologyKey: HOST, labelSelector: app(metadata.name) });
}

export function generateBudget(dice: Dice, { metadata: { name }, spec: { replicas } }, names, strictness) {
  const lenient = [
    { maxUnavailable: 1 },
    { maxUnavailable: '25%' },
    { maxUnavailable: '50%' },
    { minAvailable: replicas - 1 },
    { minAvailable: '50%' },
  ];
  const strict = [{ minAvailable: replicas }, { minAvailable: '80%' }, { maxUnavailable: 0 }, { minAvailable: 2 }];
  const selector = dice.chance(0.15 * strictness)
    ? { matchExpressions: [{ key: 'app', operator: 'In', values: names }] }
    : app(name);
  return budget({ selector, ...dice.pick(dice.chance(0.4 * strictness) ? strict : lenient) }, name);
}

export function generateCase(seed: number): Case {
  const dice = new Dice(seed);
  const { nodes, objects } = generateCluster(dice);
  const strictness = dice.pick([0, 0.1, 0.25, 0.5]);
  const names = NAMES.slice(0, dice.pick([1, 1, 2, 2, 3]));
  for (const name of names) {
    const workload = generateWorkload(
      dice,
      name,
      names.filter((other) => other !== name),
      strictness,
    );
    if (dice.chance(0.6 * strictness)) crowd(dice, workload, nodes, objects);
    objects.push(workload, ...(dice.chance(0.7) ? [generateBudget(dice, workload, names, strictness)] : []));
  }
  // Without the fields that stayed undefined.
  return JSON.parse(JSON.stringify({ nodes, objects }));
}
