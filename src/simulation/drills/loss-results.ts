// Keeps the worst that each loss does to each workload and group. It looks only at the pods that the loss has touched.
import { arrivalsOf, departuresOf, type Failure, secondsOf, soonestFirst } from './failure';
import { ZONE_LOSS } from '../../inventory/losses';
import { podsNeeded } from '../../inventory/objectives';
import { isDaemon, membersOf, type Workload } from '../../inventory/workload';
import { cached, groupBy } from '../../support/collections';
import { diagnosisOf } from '../observe';
import type { Recorder } from '../recorder';
import { hurtsMore, type LossOutcome, type LossResults, recoversWorse, type Waits } from '../results';
import { Phase, type Pod } from '../state/pods';
import type { Trial } from '../trial';

const NO_PODS: readonly Pod[] = [];

/** What became of the workloads' pods in one failure. */
class Aftermath {
  public readonly lostPods: ReadonlyMap<Workload, readonly Pod[]>;

  /** For a workload that was preempted, when at the latest. */
  private readonly preemptedAfter = new Map<Workload, Waits>();

  constructor(
    private readonly failure: Failure,
    private readonly trial: Trial,
  ) {
    this.lostPods = groupBy(failure.readyPods, ({ owner }) => owner!.workload);
    for (const [preemptor, victims] of trial.loop.preempted) {
      const own = departuresOf(this.lostPods.get(preemptor) ?? NO_PODS, failure);
      for (const victim of victims) {
        const known = [preemptor, victim].flatMap((each) => this.preemptedAfter.get(each) ?? []);
        this.preemptedAfter.set(victim, soonestFirst([...own, ...known]).at(-1) ?? {});
      }
    }
  }

  /** `running` are the pods that it had before. */
  public outcomeOf(unit: Workload, running: number): LossOutcome {
    const { failure, trial } = this;
    const lost: Pod[] = [];
    const departures: Waits[] = [];
    const arrivals: Waits[] = [];
    for (const member of membersOf(unit)) {
      const own = this.lostPods.get(member) ?? NO_PODS;
      const replacements: Pod[] = [];
      for (const pod of trial.controllerOf(member).touched) {
        const ranElsewhere = pod.saved?.phase === Phase.READY && !failure.nodes.has(pod.saved.node);
        const runs = trial.loop.isRunning(pod);
        if (runs && !ranElsewhere) replacements.push(pod);
        if (ranElsewhere && !runs) departures.push(this.preemptedAfter.get(member) ?? {});
      }
      for (const pod of own) lost.push(pod);
      const { nodeStartSeconds } = trial.model.inventory;
      for (const waits of arrivalsOf(member, replacements, own, failure, nodeStartSeconds)) arrivals.push(waits);
    }

    const survivors = running - lost.length;
    const recovered = Math.min(running, survivors - departures.length + arrivals.length);
    // The pods that leave first get the room that there is, and the later ones wait for more.
    const left = soonestFirst(departures.concat(departuresOf(lost, failure)));
    const ways = soonestFirst(arrivals)
      .slice(0, left.length)
      .map((arrival, index) => ({ ...left[index], ...arrival }));
    const needed = podsNeeded(unit);
    const backInService = survivors >= needed ? {} : ways[needed - survivors - 1];
    const waits = recovered < running ? undefined : (ways.at(-1) ?? {});
    return {
      part: failure.part,
      survivors,
      recovered,
      outageSeconds: recovered < needed || backInService === undefined ? undefined : secondsOf(backInService),
      recoverySeconds: waits && secondsOf(waits),
      waits,
      evictionsStopped: !failure.loss.deletesNodes && lost.some(({ node }) => !failure.queues.has(node)),
    };
  }
}

function recordOutcome(unit: Workload, outcome: LossOutcome, { loss }: Failure, trial: Trial, recorder: Recorder): void {
  const sample = recorder.sampleOf(unit);
  const seen = sample.losses.get(loss);
  sample.losses.set(loss, {
    survivors: Math.min(outcome.survivors, seen?.survivors ?? Infinity),
    recovered: Math.min(outcome.recovered, seen?.recovered ?? Infinity),
    recoverySeconds: Math.max(outcome.recoverySeconds ?? Infinity, seen?.recoverySeconds ?? 0),
  });

  const { losses } = recorder.of(unit);
  const before = losses.get(loss);
  const results = cached(
    losses,
    loss,
    (): LossResults => ({ worst: outcome, fewestSurvivors: outcome, slowest: outcome }),
  );
  if (hurtsMore(outcome, results.worst)) results.worst = outcome;
  if (outcome.survivors < results.fewestSurvivors.survivors) results.fewestSurvivors = outcome;
  if (before === undefined || recoversWorse(outcome, results.slowest)) {
    results.slowest = outcome;
    // Finding the cause takes a pass over all nodes, so it is done only where a finding may tell it.
    const objectives = trial.model.inventory.objectives.byUnit.get(unit);
    const isTold = loss === ZONE_LOSS || objectives?.some((each) => each.loss === loss.name);
    results.diagnosis = isTold && outcome.recovered < sample.start.pods ? diagnosisOf(trial, unit) : undefined;
  }
  if (loss === ZONE_LOSS) {
    results.byPart ??= new Map();
    const { survivors, recovered } = results.byPart.get(outcome.part) ?? outcome;
    results.byPart.set(outcome.part, {
      survivors: Math.min(survivors, outcome.survivors),
      recovered: Math.min(recovered, outcome.recovered),
    });
  }
}

export function recordFailure(failure: Failure, trial: Trial, recorder: Recorder): void {
  const { loss, part } = failure;
  if (!recorder.firstParts.has(loss)) recorder.firstParts.set(loss, part);
  const aftermath = new Aftermath(failure, trial);
  const units = new Set<Workload>();
  for (const workload of [...aftermath.lostPods.keys(), ...trial.changed]) {
    const group = trial.model.inventory.groupOf.get(workload);
    if (!isDaemon(workload) && (loss === ZONE_LOSS || workload.subject.reported)) units.add(workload);
    if (group !== undefined) units.add(group);
  }
  const outcomes = new Map<Workload, LossOutcome>();
  for (const unit of units) {
    const outcome = aftermath.outcomeOf(unit, recorder.sampleOf(unit).start.pods);
    outcomes.set(unit, outcome);
    recordOutcome(unit, outcome, failure, trial, recorder);
  }
  if (loss !== ZONE_LOSS) return;
  const staysShort = (victim: Workload): boolean => {
    const { recovered, survivors } = outcomes.get(victim) ?? aftermath.outcomeOf(victim, recorder.sampleOf(victim).start.pods);
    return recovered < survivors;
  };
  recorder.recordPreemptions(trial, staysShort, part);
}
