import { type Candidate, candidatesOf, cellOf, isAskedAbout } from './candidates';
import type { Capacity, NodeGroupCapacity } from './capacity';
import { FewerNodes } from './fewer-nodes';
import { moreNodes } from './more-nodes';
import { Runs } from './runs';
import type { NodesToAdd } from '../fixes/fix';
import type { Checked } from '../fixes/plan';
import { groupBy, sumOf } from '../support/collections';

/** The share of the effort that the search for nodes to add may take. */
const FOR_MORE_NODES = 0.6;

export interface CapacityOptions {
  readonly onProgress?: (done: number, total: number) => void;

  /** The limit on effort, in audits. */
  readonly audits?: number;
}

function groupsOf(asked: readonly Candidate[], removed: readonly Candidate[]): NodeGroupCapacity[] {
  const removedByCell = groupBy(removed, cellOf);
  return [...groupBy(asked, cellOf)]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([cell, nodes]) => {
      const [{ group, node }] = nodes;
      const going = removedByCell.get(cell) ?? [];
      return {
        group,
        ...(node.zone !== undefined && { zone: node.zone }),
        nodes: nodes.length,
        remove: going.map((each) => each.node.name),
        freedCpus: sumOf(going, ({ size }) => size.cpu) / 1000,
        freedMemoryBytes: sumOf(going, ({ size }) => size.memory),
      };
    });
}

/** How many nodes an audited cluster needs to keep what it has. */
export function findCapacity(audit: Checked, { onProgress, audits }: CapacityOptions = {}): Capacity {
  const runs = new Runs(audit, onProgress, audits);
  const all = candidatesOf(runs.today.context);
  const asked = all.filter((each) => isAskedAbout(each, runs.today.context));

  let add: NodesToAdd[] = [];
  const models = asked.filter(({ node }) => !node.down && node.provider === undefined);
  const hasAllToAdd = runs.take(
    moreNodes(runs, models, (nodes) => (add = nodes)),
    FOR_MORE_NODES,
  );
  const fewer = new FewerNodes(
    runs,
    all,
    asked.filter(({ staysFor }) => staysFor === undefined),
  );
  const hasAllToRemove = runs.take(fewer.run());
  const kept = asked.flatMap(({ node, staysFor }) =>
    staysFor === undefined ? [] : { name: node.name, reason: staysFor },
  );
  return {
    remove: fewer.removed.map(({ node }) => node.name),
    add,
    limitedBy: [...(fewer.next?.obstacles ?? [])],
    ...(fewer.next && { nextNode: fewer.next.node }),
    groups: groupsOf(asked, fewer.removed),
    kept: kept.sort((a, b) => (a.name < b.name ? -1 : 1)),
    complete: hasAllToAdd && hasAllToRemove && fewer.isExact,
  };
}
