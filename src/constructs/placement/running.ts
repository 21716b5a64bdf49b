// The props of a Placement that say how a workload runs, and not where: its count, its rollout and its pods' last seconds.
import { autoscalerFor, type PlannedAutoscaler, type TheirAutoscaler } from './autoscalers';
import { type FieldWrite, readField } from './edits';
import type { PlacementTarget } from './workloads';
import type { KindInfo } from '../../kinds';
import { valueAt } from '../../kinds/layout';
import { DEFAULT_GRACE_SECONDS } from '../../kubernetes/pod-waits';
import type { Container } from '../../kubernetes/types';
import type { ResolvedPlacement } from '../../policy/resolve';
import { refuse } from '../../validation/problems';
import { int32, type PropsOf } from '../../validation/props';
import { describe } from '../app-objects';
import { rendered } from '../cdk8s/rendering';
import { autoscaling, checkVersion, fewestOf } from '../workloads/autoscaling';
import { sleepSeconds } from '../workloads/container-defaults';
import { checkRequests } from '../workloads/requests';
import { preStopSleep, strategy } from '../workloads/rollout-props';

/** Those that suit many workloads at once. */
export const ROLLOUT_FIELDS = { strategy, preStopSleep };
export const RUNNING_FIELDS = { ...ROLLOUT_FIELDS, replicas: int32(0), autoscaling };

export type RunningSettings = PropsOf<typeof RUNNING_FIELDS>;

export interface RunningWorkload {
  readonly workload: PlacementTarget;
  readonly settings: RunningSettings;
  readonly theirAutoscaler?: TheirAutoscaler;
}

interface Fit {
  readonly test: (workload: PlacementTarget) => boolean;
  readonly only: string;
}

const isCounted = ({ layout, unscalable }: KindInfo): boolean => !unscalable && layout.replicas !== undefined;

/** Which workloads each prop is for. */
const FITS: Readonly<Record<keyof RunningSettings, Fit>> = {
  replicas: {
    // A Kafka without a count leaves that to its pools.
    test: ({ ownerKind, pods }) => isCounted(ownerKind) && !(ownerKind.governedPods && pods.replicas === undefined),
    only: 'a workload that keeps a count of pods',
  },
  autoscaling: {
    test: ({ ownerKind, owner }) =>
      isCounted(ownerKind) && ownerKind.layout.podSpec !== undefined && owner.json.metadata?.name !== undefined,
    only: 'a workload with a name, a count and a pod template',
  },
  strategy: {
    test: ({ ownerKind }) => ownerKind.group === 'apps' && ownerKind.kind === 'Deployment',
    only: 'a Deployment',
  },
  preStopSleep: {
    test: ({ target, pods }) => target.layout.podSpec !== undefined && pods.controller !== 'Job',
    only: 'a workload with a pod template, other than a Job',
  },
};

const PROPS = Object.keys(FITS) as (keyof RunningSettings)[];

/** Refuses a prop that would be lost on all the workloads, and a count for workloads that were not picked one by one. */
export function checkRunning(
  settings: RunningSettings,
  selected: readonly PlacementTarget[],
  named: boolean,
  errors: string[],
): void {
  if (settings.replicas !== undefined && settings.autoscaling !== undefined) {
    refuse(errors, 'replicas', settings.replicas, 'autoscaling sets the count; remove one of the two');
  }
  for (const prop of PROPS.filter((each) => settings[each] !== undefined && selected.length > 0)) {
    const isCount = prop === 'replicas' || prop === 'autoscaling';
    const unfit = selected.filter((each) => !FITS[prop].test(each));
    if (isCount && !named && selected.length > 1) {
      errors.push(
        `${prop} is given for ${selected.length} workloads, and not every program can run twice: list those that can in names.`,
      );
    } else if (unfit.length === selected.length || (isCount && unfit.length > 0)) {
      errors.push(
        `${prop} is only for ${FITS[prop].only}, which ${describe(unfit[0].owner)} is not: remove it, or place another workload.`,
      );
    }
  }
}

/** The settings that are for one workload. Unless it is `singledOut`, one that runs no two revisions at once stays so. */
export function settingsFor(
  workload: PlacementTarget,
  settings: RunningSettings,
  singledOut: boolean,
): RunningSettings {
  const staysRecreate = !singledOut && workload.pods.update?.type === 'Recreate';
  const fitting = PROPS.filter(
    (prop) => settings[prop] !== undefined && FITS[prop].test(workload) && !(prop === 'strategy' && staysRecreate),
  );
  return Object.fromEntries(fitting.map((prop) => [prop, settings[prop]]));
}

/** The fewest pods that they leave it. */
export function fewestUnder({ replicas, autoscaling: scaled }: RunningSettings): number | undefined {
  return scaled ? fewestOf(scaled) : replicas;
}

/** The edits of the object that runs the pods, with paths from its own root. */
export function countEdits({ workload, settings, theirAutoscaler }: RunningWorkload, errors: string[]): FieldWrite[] {
  if (fewestUnder(settings) === undefined) return [];
  if (theirAutoscaler !== undefined) {
    const prop = settings.autoscaling ? 'autoscaling' : 'replicas';
    errors.push(`${describe(theirAutoscaler.entry)} sets its count already: remove ${prop}, or that autoscaler.`);
  }
  // Beside an autoscaler, each apply would set the count back.
  return [{ path: workload.ownerKind.layout.replicas!, value: settings.replicas }];
}

export function strategyEdits({ strategy: given }: RunningSettings): FieldWrite[] {
  if (given === undefined) return [];
  const { type, rollingUpdate } = rendered(given);
  const limits = Object.entries(rollingUpdate ?? {}).map(([key, limit]) => [key, limit?.value]);
  return [
    {
      path: ['spec', 'strategy'],
      value: { ...(rollingUpdate && { rollingUpdate: Object.fromEntries(limits) }), type },
    },
  ];
}

/** The edits of the object that holds the template: a sleep for each container that serves a port and has no hook. */
export function sleepEdits(running: RunningWorkload, { version }: ResolvedPlacement, errors: string[]): FieldWrite[] {
  const { entry, target, pods } = running.workload;
  const wanted = running.settings.preStopSleep;
  if (!wanted) return [];
  const list = [...target.layout.podSpec!, 'containers'];
  if (readField(entry.json, list, 'a list of maps', errors) === undefined) return [];
  const containers = valueAt<(Container | null)[]>(entry.json, list)!;
  const serving = containers.flatMap((each, index) => (each?.ports?.length && !each.lifecycle?.preStop ? index : []));
  if (serving.length === 0) return [];
  const grace = pods.template.spec?.terminationGracePeriodSeconds ?? DEFAULT_GRACE_SECONDS;
  const seconds = sleepSeconds(wanted, grace, version, errors);
  return serving.map((index) => ({
    path: [...list, String(index), 'lifecycle', 'preStop'],
    value: { sleep: { seconds } },
  }));
}

/** `earlier` are those that the Placement has planned so far, whose names are taken. */
export function planAutoscaler(
  { workload: { owner, pods }, settings: { autoscaling: scaled } }: RunningWorkload,
  placement: ResolvedPlacement,
  earlier: readonly PlannedAutoscaler[],
  errors: string[],
): PlannedAutoscaler[] {
  if (scaled === undefined) return [];
  const own = owner.json.metadata!.name!;
  const isTaken = earlier.some(
    ({ workload, json: other }) =>
      other.metadata?.name === own &&
      workload.namespace === owner.namespace &&
      workload.holder.chart === owner.holder.chart,
  );
  const name = isTaken ? `${own}-${owner.json.kind.toLowerCase()}` : own;
  const { json, requests } = autoscalerFor(owner.json, name, scaled);
  checkVersion(scaled, placement, errors);
  checkRequests(owner.holder, owner.namespace, pods.template.spec ?? {}, requests, errors);
  return [{ workload: owner, json }];
}
