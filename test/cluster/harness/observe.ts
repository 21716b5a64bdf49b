import { ControlPlane } from './control-plane';
import { blockedInDrain, loseZone, rollout } from './drills';
import { fence } from './fence';
import { Stage } from './stage';
import { ZONE_LABEL } from '../../../src/kubernetes/well-known';

export interface Observed {
  replicas: number;
  running: number;
  rollout?: string;
  drain?: string;
  recovered?: Record<string, number>;
}

/**
 * What a real control plane does to each workload, by name. Each drill has a fresh deploy of its own.
 * The last three run only on a deploy that came up whole, and rollouts end at the first that sticks.
 * `running` is the least of those deploys.
 */
export async function observe(plane: ControlPlane, nodes, objects): Promise<Record<string, Observed>> {
  const seen: Record<string, Observed> = {};
  const of = (workload) => seen[workload.metadata.name];
  const drill = (body) => {
    const fenced = fence(nodes, objects);
    return Stage.run(plane, fenced.nodes, fenced.objects, async (stage) => {
      for (const workload of stage.workloads) {
        const { replicas } = workload.spec;
        seen[workload.metadata.name] ??= { replicas, running: replicas };
        of(workload).running = Math.min(of(workload).running, stage.running(workload).length);
      }
      const whole = stage.workloads.every((workload) => stage.running(workload).length === workload.spec.replicas);
      if (whole) await body(stage);
      return whole;
    });
  };

  const whole = await drill(async (stage) => {
    for (const workload of stage.workloads) {
      of(workload).rollout = await rollout(stage, workload);
      if (of(workload).rollout === 'stuck') break;
    }
  });
  if (!whole) return seen;

  const zones = [...new Set<string>(nodes.map((node) => node.metadata.labels[ZONE_LABEL]).filter(Boolean))];
  await Promise.all([
    drill(async (stage) => {
      const blocked = await blockedInDrain(stage);
      for (const workload of stage.workloads) of(workload).drain = blocked.has(workload) ? 'blocked' : 'completes';
    }),
    ...zones.map((zone) =>
      drill(async (stage) => {
        await loseZone(stage, zone);
        for (const workload of stage.workloads) {
          of(workload).recovered = { ...of(workload).recovered, [zone]: stage.running(workload).length };
        }
      }),
    ),
  ]);
  return seen;
}
