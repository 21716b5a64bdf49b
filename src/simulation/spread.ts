import type { Census } from './census';
import type { Cluster } from './cluster';
import { nodeSelectionOf, selectsNode } from './node-selection';
import type { SimNode } from './nodes';
import { type PodClass, withLabelKeys } from './pods';
import { conditionsOpenTo, CONDITIONS_PRESENT, repellingTaint } from './tolerations';
import type { Membership, Tally } from './topology';
import { isEmptySelector, labelValue, matchesSelector } from '../kubernetes/selectors';
import type { TopologySpreadConstraint } from '../kubernetes/types';
import { HOSTNAME_LABEL, ZONE_LABEL } from '../kubernetes/well-known';

/** A constraint, with its counts. */
export interface Spread {
  readonly constraint: TopologySpreadConstraint;
  readonly membership: Membership;
  readonly tally: Tally;

  /** Whether the pod to be placed would count. */
  readonly countsItself: boolean;
}

export interface Spreads {
  readonly hard: readonly Spread[];
  readonly soft: readonly Spread[];

  /** The soft ones are the scheduler's own, which also work on nodes that lack one of their keys. */
  readonly builtIn: boolean;
}

export function isHard({ whenUnsatisfiable }: TopologySpreadConstraint): boolean {
  return whenUnsatisfiable === 'DoNotSchedule';
}

const BUILT_IN_SKEWS = [[HOSTNAME_LABEL, 3], [ZONE_LABEL, 5]] as const;

export function spreadsOf(podClass: PodClass, census: Census, cluster: Cluster): Spreads {
  const written = podClass.spec.topologySpreadConstraints ?? [];
  const track = (constraints: readonly TopologySpreadConstraint[], needsEveryKey: boolean): Spread[] => constraints.map((constraint) => {
    const membership = membershipOf(podClass, constraint, (needsEveryKey ? constraints : [constraint]).map((each) => each.topologyKey), cluster);
    const selector = withLabelKeys(constraint.labelSelector, constraint.matchLabelKeys, podClass.labels);
    const counted = census.select({ namespaces: [podClass.namespace], selector: selector && isEmptySelector(selector) ? undefined : selector });
    const tally = census.tally(counted, membership.topology, membership);
    return { constraint, membership, tally, countsItself: matchesSelector(selector, podClass.labels) };
  });
  if (written.length > 0 || podClass.ownerSelector === undefined) {
    return { hard: track(written.filter(isHard), true), soft: track(written.filter((each) => !isHard(each)), true), builtIn: false };
  }
  const builtIn = BUILT_IN_SKEWS.map(([topologyKey, maxSkew]) =>
    ({ topologyKey, maxSkew, whenUnsatisfiable: 'ScheduleAnyway', labelSelector: podClass.ownerSelector }));
  return { hard: [], soft: track(builtIn, false), builtIn: true };
}

function membershipOf({ spec }: PodClass, constraint: TopologySpreadConstraint, keys: readonly string[], cluster: Cluster): Membership {
  const bySelector = constraint.nodeAffinityPolicy !== 'Ignore';
  const byTaints = constraint.nodeTaintsPolicy === 'Honor';
  const identity = JSON.stringify(['members', keys, bySelector && nodeSelectionOf(spec), byTaints && spec.tolerations]);
  const isCandidate = (node: SimNode): boolean => keys.every((key) => labelValue(node.labels, key) !== undefined)
    && (!bySelector || selectsNode(spec, node)) && (!byTaints || repellingTaint(spec, node.taints) === undefined);
  return cluster.membership(constraint.topologyKey, identity, isCandidate, byTaints ? conditionsOpenTo(spec) : CONDITIONS_PRESENT);
}
