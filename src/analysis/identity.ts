import { objectId, parseObjectId } from '../kubernetes/objects';
import type { Finding, WorkloadResult } from '../rules/finding';

/** The same for one finding in two runs, whatever its words and numbers. Fingerprints are made of it, so its form stays. */
export function identityOf({ rule, object, loss }: Pick<Finding, 'rule' | 'object' | 'loss'>): string {
  return loss === undefined ? `${rule}\n${object}` : `${rule}\n${object}\n${loss}`;
}

/** A group is no object, and may have the name of one, so its row stands under a kind of its own. */
const GROUP = 'Group';

export function idOfRow({ kind, namespace, name, members }: WorkloadResult): string {
  return objectId(members ? GROUP : kind, namespace, name);
}

/** The row of the group that a finding is about, or that a workload is a member of. */
export function groupIdOf(item: Finding | WorkloadResult): string | undefined {
  const { namespace } = 'object' in item ? parseObjectId(item.object) : item;
  return item.group === undefined ? undefined : objectId(GROUP, namespace, item.group);
}
