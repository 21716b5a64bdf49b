// The scheduler keeps counts, groups nodes and skips those that cannot win. None of that may change where a pod goes.
import { type PlainCluster, plainDecision, type PlainNode, type PlainPod } from './plain-scheduler';
import { inventoryOf } from '../../src/inventory';
import { affinityTermsOf } from '../../src/kubernetes/terms';
import { CORDON, UNREACHABLE_NO_EXECUTE, UNREACHABLE_NO_SCHEDULE } from '../../src/kubernetes/tolerations';
import { Model } from '../../src/simulation/model';
import { NodeState } from '../../src/simulation/state/node-state';
import { Phase, Pod, type PodClass } from '../../src/simulation/state/pods';
import { DEDICATED, Dice, generateWorkload, POOL } from '../cluster/differential/generate';
import { daemonSet, inputOf, node } from '../rules/fixtures';

const NAMES = ['web', 'api', 'db'];
const NAMESPACE_LABELS = { red: { team: 'red' }, blue: { team: 'blue' } };
const GPU = 'example.org/gpu';
const SOFT_TAINTS = ['reserve', 'old'].map((name) => ({ key: `example.org/${name}`, effect: 'PreferNoSchedule' }));

/** `PLAIN_SCHEDULER_ROUNDS=50` tries fifty times the seeds. */
const ROUNDS = Number(process.env.PLAIN_SCHEDULER_ROUNDS ?? 1);

/** Some clusters are all alike, which is where nodes are grouped and filters are skipped. */
function generateNodes(dice: Dice, count: number) {
  const zones = [...'abcd'.slice(0, dice.between(1, 4))];
  const odd = dice.pick([0, 0.03, 0.15]);
  const unlabelled = dice.pick([0, 0.05, 0.5]);
  const sizes = dice.pick([[16], [4, 8, 16], [1, 2, 4]]);
  return Array.from({ length: count }, (_, i) => {
    const cpu = dice.pick(sizes);
    const unschedulable = dice.chance(odd / 2);
    return node(`n${i}`, {
      zone: dice.maybe(1 - unlabelled, () => dice.pick(zones)),
      labels: {
        [POOL]: dice.pick(['general', 'general', 'general', 'fast']),
        'example.org/rack': dice.maybe(1 - unlabelled, () => `r${dice.between(1, 5)}`),
      },
      taints: [...[DEDICATED, ...SOFT_TAINTS].filter(() => dice.chance(odd)), ...(unschedulable ? [CORDON] : [])],
      unschedulable,
      cpu: `${cpu}`,
      memory: `${cpu * dice.pick([2, 4])}Gi`,
      pods: dice.chance(odd) ? '2' : '110',
      resources: dice.maybe(0.3, () => ({ [GPU]: '1' })),
    });
  });
}

function generateWorkloads(dice: Dice) {
  const strictness = dice.pick([0, 0.15, 0.4]);
  const redTeam = { matchLabels: NAMESPACE_LABELS.red };
  const reaches = [{}, {}, { namespaces: ['blue'] }, { namespaceSelector: {} }, { namespaceSelector: redTeam }];
  return Object.keys(NAMESPACE_LABELS).flatMap((namespace) =>
    NAMES.map((name) => {
      const others = NAMES.filter((other) => other !== name);
      const workload: any = generateWorkload(dice, name, others, strictness);
      const pod = workload.spec.template.spec;
      for (const term of affinityTermsOf(pod)) Object.assign(term, dice.pick(reaches));
      if (dice.chance(0.1)) pod.containers[0].resources = { limits: { [GPU]: 1 } };
      if (dice.chance(0.1)) pod.tolerations.push({ key: dice.pick([CORDON, ...SOFT_TAINTS]).key, operator: 'Exists' });
      return { ...workload, metadata: { name, namespace } };
    }),
  );
}

function generateModel(dice: Dice, nodes: number): Model {
  const namespaces = Object.entries(NAMESPACE_LABELS).map(([name, labels]) => ({
    apiVersion: 'v1',
    kind: 'Namespace',
    metadata: { name, labels },
  }));
  const agent = { ...daemonSet(), metadata: { name: 'agent', namespace: 'red' } };
  const input = inputOf(generateNodes(dice, nodes), [...namespaces, ...generateWorkloads(dice), agent]);
  // Without the fields that stayed undefined.
  return new Model(inventoryOf(JSON.parse(JSON.stringify(input))));
}

const TAINTS_OF_STATE = {
  [NodeState.UP]: [],
  [NodeState.CORDONED]: [CORDON],
  [NodeState.UNREACHABLE]: [UNREACHABLE_NO_SCHEDULE, UNREACHABLE_NO_EXECUTE],
};

/** Random changes to a model's cluster, of which it keeps a plain record of its own. */
class History {
  private readonly pods: Pod[] = [];
  private readonly states: NodeState[];
  private readonly classes: { podClass: PodClass; isDaemon: boolean }[];

  constructor(
    private readonly dice: Dice,
    private readonly model: Model,
  ) {
    this.states = model.cluster.nodes.map(() => NodeState.UP);
    this.classes = [...model.classes].flatMap(([{ name }, { templates }]) =>
      [templates.first, templates.next].map((podClass) => ({ podClass, isDaemon: name === 'agent' })),
    );
  }

  newPod(): Pod {
    const { podClass, isDaemon } = this.dice.pick(this.classes);
    return new Pod({ podClass, onlyNode: isDaemon ? this.dice.pick(this.present()) : undefined });
  }

  bind(pod: Pod, index: number) {
    this.model.cluster.bind(pod, index);
    pod.phase = Phase.READY;
    this.pods.push(pod);
  }

  /** As a dump may have them: anywhere, whatever their rules say. */
  scatter(count: number) {
    for (let i = 0; i < count; i++) this.bind(this.newPod(), this.dice.pick(this.present()));
  }

  change() {
    const { dice, pods, states } = this;
    const { cluster, scheduler } = this.model;
    const { nodes } = cluster;
    const draw = dice.fraction();
    if (draw < 0.2 && pods.length > 0) {
      this.terminate(dice.pick(pods));
    } else if (draw < 0.4 && pods.length > 0) {
      this.remove(dice.pick(pods));
    } else if (draw < 0.55) {
      const state = dice.pick([NodeState.UP, NodeState.CORDONED, NodeState.UNREACHABLE, NodeState.ABSENT]);
      const busy = pods.length > 0 && dice.chance(0.5);
      this.setState(busy ? dice.pick(pods).node : dice.below(nodes.length), state);
    } else if (draw < 0.6) {
      const { zone } = dice.pick(nodes);
      const lost = this.present().filter((index) => nodes[index].zone === zone);
      for (const index of lost) this.setState(index, NodeState.UNREACHABLE);
    } else if (draw < 0.72) {
      for (const index of states.keys()) this.setState(index, NodeState.UP);
    } else if (draw < 0.8) {
      scheduler.nextStart = dice.below(nodes.length);
    }
  }

  plainPod({ podClass: { namespace, labels, spec, ownerSelector }, phase, onlyNode }: Pod): PlainPod {
    const terminating = phase === Phase.TERMINATING;
    return { namespace, labels, spec, ownerSelector, terminating, onlyNode: this.model.cluster.nodes[onlyNode]?.name };
  }

  /** With the nodes from the one at which the next search starts. */
  plainCluster(): PlainCluster {
    const { cluster, scheduler } = this.model;
    const present = this.present();
    const order = [
      ...present.filter((index) => index >= scheduler.nextStart),
      ...present.filter((index) => index < scheduler.nextStart),
    ];
    const nodes = order.map((index): PlainNode => {
      const info = cluster.nodes[index];
      return {
        ...info,
        taints: [...info.taints, ...TAINTS_OF_STATE[this.states[index]]],
        pods: this.pods.filter((pod) => pod.node === index).map((pod) => this.plainPod(pod)),
      };
    });
    return { nodes, namespaceLabels: NAMESPACE_LABELS };
  }

  private present(): number[] {
    return [...this.states.keys()].filter((index) => this.states[index] !== NodeState.ABSENT);
  }

  private terminate(pod: Pod) {
    if (pod.phase === Phase.TERMINATING) return;
    this.model.cluster.retire(pod);
    pod.phase = Phase.TERMINATING;
  }

  private remove(pod: Pod) {
    this.model.cluster.unbind(pod);
    this.pods.splice(this.pods.indexOf(pod), 1);
  }

  private setState(index: number, state: NodeState) {
    if (state === this.states[index]) return;
    if (state === NodeState.ABSENT) {
      if (this.present().length === 1) return;
      for (const pod of this.pods.filter((each) => each.node === index)) this.remove(pod);
    }
    this.states[index] = state;
    this.model.cluster.setNodeState(index, state);
  }
}

/** Compares the decisions of one history, and returns the plain scheduler's. */
function compareDecisions(seed: number, [fewest, most]: number[], steps: number) {
  const dice = new Dice(seed);
  const model = generateModel(dice, dice.between(fewest, most));
  const { cluster, scheduler, nodeNumbers } = model;
  const history = new History(dice, model);
  history.scatter(dice.pick([0, 0, 0.2, 1]) * Math.min(cluster.size, 150));
  return Array.from({ length: steps }, (_, step) => {
    history.change();
    const pod = history.newPod();
    const plain = plainDecision(history.plainPod(pod), history.plainCluster());
    const nextStart = plain.stoppedEarly ? nodeNumbers.get(plain.candidates.at(-1)) + 1 : scheduler.nextStart;

    const best = Array.from(scheduler.bestNodes(pod), (index) => cluster.nodes[index].name);
    expect({ seed, step, best: best.sort(), nextStart: scheduler.nextStart }).toEqual({
      seed,
      step,
      best: [...plain.best].sort(),
      nextStart,
    });
    if (best.length > 0) history.bind(pod, nodeNumbers.get(dice.pick(best)));
    return plain;
  });
}

test.each([
  { nodes: [1, 12], histories: 60, steps: 40, samples: false },
  { nodes: [90, 99], histories: 6, steps: 40, samples: false },
  { nodes: [100, 130], histories: 12, steps: 40, samples: true },
  { nodes: [200, 400], histories: 6, steps: 30, samples: true },
])('on $nodes nodes, the best nodes are those of a plain scheduler', ({ nodes, histories, steps, samples }) => {
  const seeds = Array.from({ length: histories * ROUNDS }, (_, i) => 1000 * nodes[0] + i);
  const decisions = seeds.flatMap((seed) => compareDecisions(seed, nodes, steps));

  // The histories must reach the cases that matter.
  const scoresDecided = decisions.filter(({ best, candidates }) => best.length < candidates.length);
  expect(scoresDecided.length).toBeGreaterThan(decisions.length / 4);
  expect(decisions.some(({ best }) => best.length === 0)).toBe(true);
  expect(decisions.some(({ stoppedEarly }) => stoppedEarly)).toBe(samples);
});
