// Times the loss of nodes on a plane with `nodeController`. Nothing is played but the silence of their kubelets.
import { Stage } from './stage';
import { sleep } from './tools';

const POLL_MS = 200;

/** What a loss did to one workload. A time is absent if that did not happen while the test waited. */
export interface Outage {
  readonly survivors: number;
  recovered: number;

  /** Until a pod is ready on a node that is up. */
  outageSeconds?: number;

  /** Until as many are as before. */
  recoverySeconds?: number;
}

/**
 * Silences the named nodes for good, and waits until every workload has its pods back or the patience has run out.
 * Gives an outage for each workload, by name.
 *
 * The node controller keeps a queue for each zone, so stages that run at once need zones with different names.
 */
export async function timeLoss(stage: Stage, names: string[], patienceSeconds = 120): Promise<Record<string, Outage>> {
  const before = stage.workloads.map((workload) => stage.running(workload).length);
  for (const name of names) stage.plane.kubelet.deadNodes.add(name);
  const start = Date.now();
  const outages = stage.workloads.map((workload): Outage => {
    const survivors = stage.running(workload).length;
    return { survivors, recovered: survivors };
  });

  for (let seconds = 0; seconds <= patienceSeconds; seconds = (Date.now() - start) / 1000) {
    for (const [i, outage] of outages.entries()) {
      outage.recovered = stage.running(stage.workloads[i]).length;
      if (outage.recovered > 0) outage.outageSeconds ??= seconds;
      if (outage.recovered >= before[i]) outage.recoverySeconds ??= seconds;
    }
    if (outages.every(({ recoverySeconds }) => recoverySeconds !== undefined)) break;
    await sleep(POLL_MS);
  }
  return Object.fromEntries(stage.workloads.map(({ metadata }, i) => [metadata.name, outages[i]]));
}
