import type { GovernedWorkload, PlacedApp } from './placed-app';
import { PodSet } from '../../kinds';
import { templateOf } from '../../kinds/layout';
import { exemptionFor, exemptionsIn } from '../../kubernetes/exemptions';
import { requiredNodeLabel } from '../../kubernetes/node-selection';
import { labelValue } from '../../kubernetes/selectors';
import type { PodSpec } from '../../kubernetes/types';
import type { WorkloadNature } from '../../policy/duties';
import { timesNodeFailure } from '../../policy/failover';
import type { PlacementLayer } from '../../policy/layer';
import { budgetBreach, metadataBreach, podBreach } from '../../policy/locked-output';
import { conflictsWith, type Lock, lockErrors } from '../../policy/locks';
import { SpotUse } from '../../policy/options';
import { layersInForce } from '../../policy/resolve';
import { builtInKeyOf } from '../../policy/spread';
import { type AppObject, describe } from '../app-objects';
import type { BudgetClaim } from '../budgets/plan';
import { isOurs } from '../cdk8s/api-objects';
import { exemptionsOf, ownPlacementOf } from '../layers';

/** Placement leaves a node agent on every node, so only a selector that says otherwise breaks a lock. It also stays on a failed one. */
function sparesNodeAgent({ target }: Lock, pod: PodSpec): boolean {
  if (target.kind === 'nodeSelector') return labelValue(pod.nodeSelector ?? {}, target.key) === undefined;
  if (target.kind === 'toleration') return timesNodeFailure(target.toleration);
  return ['failoverAfter', 'requireNodes', 'preferNodes', 'spotUse'].includes(target.kind);
}

/** Whether a lock is only for pods that are kept at a count, and serve. */
function needsReplicas({ target, value }: Lock): boolean {
  return (
    ['spread', 'budget', 'objective'].includes(target.kind) || (target.kind === 'spotUse' && value === SpotUse.MIXED)
  );
}

function podErrors(workload: GovernedWorkload, layers: readonly PlacementLayer[], locks: readonly Lock[]): string[] {
  const { placer, entry, runner, kind } = workload;
  if (entry === undefined) return [];
  const owner = runner ?? entry;
  const fix = isOurs(entry.holder)
    ? 'remove the patch or the setting that changes it, or give the locked value in its props'
    : `change the object, or give the locked value in the props of the Placement ${placer.node.path}`;
  const pod: PodSpec = templateOf(entry.json, kind.layout).spec;
  const exemptions = [...exemptionsOf(entry.holder), ...(exemptionsIn(owner.json.metadata) ?? [])];
  const podSet = (): PodSet | undefined => kind.podSets(entry.json, { ofKind: () => [] })[0];
  const isExempt = (lock: Lock): boolean =>
    lock.target.kind === 'objective'
      ? exemptionFor(lock.target.objective.loss, exemptions) !== undefined
      : sparesNodeAgent(lock, pod) && kind.unscalable === true && podSet()?.controller === 'DaemonSet';
  const natureOf = (): WorkloadNature => {
    const set = podSet();
    return {
      stateful: set?.controller === 'StatefulSet',
      singlePod: (set?.replicas ?? 1) === 1,
      zoneKey: builtInKeyOf('zoneSpread', layersInForce(layers)),
      pinnedTo: (key) => requiredNodeLabel(pod, key),
    };
  };
  return locks.flatMap((lock) => {
    const breach = podBreach(lock, pod, layers) ?? metadataBreach(lock, owner.json.metadata, natureOf);
    return breach === undefined || isExempt(lock) ? [] : lockErrors(lock, describe(entry), breach, fix);
  });
}

/** `mayLack` says that no budget is as it should be: the operator makes one, or it would block every drain. */
function budgetErrors(
  entry: AppObject,
  claim: BudgetClaim,
  mayLack: boolean,
  locks: readonly Lock[],
  app: PlacedApp,
): string[] {
  const enabled = locks.find(({ target }) => target.kind === 'budget' && target.key === 'enabled');
  if (enabled === undefined) return [];
  const own = app.ownBudgetOf(claim);
  if (enabled.value === false) {
    return lockErrors(enabled, describe(entry), own && 'has a budget', 'remove the setting that asks for it');
  }
  const budget = own ?? app.otherBudgetOver(entry, claim);
  if (budget === undefined) {
    const fix = 'remove the patch or the setting that takes it away';
    return mayLack ? [] : lockErrors(enabled, describe(entry), 'has no budget', fix);
  }
  const subject = `${describe(budget)}, which covers ${describe(entry)},`;
  const fix = 'change that budget, or the policy';
  return locks.flatMap((lock) => lockErrors(lock, subject, budgetBreach(lock, budget.json.spec ?? {}), fix));
}

/** What a workload's props and output break of `allLocks`. `inherited` are the `PlacementDefaults` that reach it. */
export function workloadErrors(
  workload: GovernedWorkload,
  inherited: readonly PlacementLayer[],
  allLocks: readonly Lock[],
  app: PlacedApp,
): string[] {
  const { placer, entry, kind, claim, auxiliary } = workload;
  const spreads = !auxiliary && !kind.unscalable;
  const own = ownPlacementOf(placer)!;
  const locks = allLocks.filter(
    (lock) => (spreads || !needsReplicas(lock)) && !own.exemptFrom?.includes(lock.prop.split('.')[0]),
  );
  const layers = [...inherited, own.layer];
  const conflicts = conflictsWith(locks, layers);
  if (conflicts.length > 0) return conflicts.map((error) => `${(own.budgetOwner ?? placer).node.path}: ${error}`);
  if (entry === undefined || locks.length === 0) return [];

  const isForItsPods = ({ target }: Lock): boolean => !(claim?.lone && target.kind === 'spread');
  const switchedOff = layers.flatMap((layer) => layer.disruptionBudget?.enabled ?? []).at(-1) === false;
  const withheld = claim?.budget === undefined && !switchedOff;
  const mayLack = withheld || kind.hasOperatorBudget?.(entry.json) === true;
  return [
    ...podErrors(workload, layers, locks.filter(isForItsPods)),
    ...(claim === undefined ? [] : budgetErrors(entry, claim, mayLack, locks, app)),
  ];
}
