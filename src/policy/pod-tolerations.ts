import { isFor } from './failover';
import type { ResolvedPlacement } from './resolve';
import { tolerationIdentity } from './tolerations';
import type { Toleration } from '../kubernetes/types';

/** Only the first toleration that matches a taint counts, so one for every key would defeat a locked time behind it. */
function withLockedFirst(tolerations: readonly Toleration[], locked: readonly Toleration[]): readonly Toleration[] {
  const catchAll = tolerations.findIndex(({ key, effect }) => !key && (!effect || effect === 'NoExecute'));
  if (catchAll < 0 || locked.length === 0) return tolerations;
  const identities = new Set(locked.map(tolerationIdentity));
  const moved = tolerations.slice(catchAll + 1).filter((each) => identities.has(tolerationIdentity(each)));
  const rest = tolerations.slice(catchAll).filter((each) => !moved.includes(each));
  return [...tolerations.slice(0, catchAll), ...moved, ...rest];
}

/** The tolerations of a pod that has `theirs`. Undefined where they stay as they are. */
export function tolerationsFor(
  { failover, tolerations, lockedTolerations, layers }: ResolvedPlacement,
  theirs: readonly Toleration[] = [],
): Toleration[] | undefined {
  const isOwn = failover?.layer === layers.at(-1);
  const first = (failover?.tolerations ?? []).filter((each) => isOwn || !theirs.some((other) => isFor(other, each)));
  // One without an effect is also for the taint that keeps new pods away.
  const stays = (other: Toleration): boolean => !other.effect || !first.some((each) => isFor(other, each));
  const present = new Set(theirs.map(tolerationIdentity));
  const added = tolerations.filter((each) => !present.has(tolerationIdentity(each)));
  const all = withLockedFirst([...first, ...[...theirs, ...added].filter(stays)], lockedTolerations);
  const same = all.length === theirs.length && all.every((each, index) => each === theirs[index]);
  return same ? undefined : all.map((each) => ({ ...each }));
}
