import type { NodeInfo } from '../../inventory/node-info';
import { nodeSelectionOf, selectsNode } from '../../kubernetes/node-selection';
import { isEmptySelector, labelValue, matchesSelector, withLabelKeys } from '../../kubernetes/selectors';
import { isHard } from '../../kubernetes/terms';
import { repellingTaint } from '../../kubernetes/tolerations';
import type { TopologySpreadConstraint } from '../../kubernetes/types';
import { HOSTNAME_LABEL, ZONE_LABEL } from '../../kubernetes/well-known';
import type { Cluster } from '../state/cluster';
import { PRESENT_STATES, statesOpenTo } from '../state/node-state';
import type { PodCounts } from '../state/pod-counts';
import type { PodClass } from '../state/pods';
import type { DomainCounts, EligibleDomains } from '../state/topology';

/** A constraint, with its counts. */
export interface Spread {
  readonly constraint: TopologySpreadConstraint;
  readonly eligibleDomains: EligibleDomains;
  readonly counter: DomainCounts;

  /** Whether the pod to be placed would count. */
  readonly countsItself: boolean;
}

export interface Spreads {
  readonly hard: readonly Spread[];
  readonly soft: readonly Spread[];

  /** The soft ones are the scheduler's own, which also work on nodes that lack one of their keys. */
  readonly builtIn: boolean;
}

const BUILT_IN_SKEWS = [
  [HOSTNAME_LABEL, 3],
  [ZONE_LABEL, 5],
] as const;

export function spreadsOf(podClass: PodClass, podCounts: PodCounts, cluster: Cluster): Spreads {
  const written = podClass.spec.topologySpreadConstraints ?? [];
  const track = (constraints: readonly TopologySpreadConstraint[], needsEveryKey: boolean): Spread[] =>
    constraints.map((constraint) => {
      const eligibleDomains = eligibleDomainsOf(
        podClass,
        constraint,
        (needsEveryKey ? constraints : [constraint]).map((each) => each.topologyKey),
        cluster,
      );
      const selector = withLabelKeys(constraint.labelSelector, constraint.matchLabelKeys, podClass.labels);
      const counted = podCounts.select({
        namespaces: [podClass.namespace],
        selector: selector && isEmptySelector(selector) ? undefined : selector,
      });
      const counter = podCounts.counter(counted, eligibleDomains.topology, eligibleDomains);
      return { constraint, eligibleDomains, counter, countsItself: matchesSelector(selector, podClass.labels) };
    });
  if (written.length > 0 || podClass.ownerSelector === undefined) {
    return {
      hard: track(written.filter(isHard), true),
      soft: track(
        written.filter((each) => !isHard(each)),
        true,
      ),
      builtIn: false,
    };
  }
  const builtIn = BUILT_IN_SKEWS.map(([topologyKey, maxSkew]) => ({
    topologyKey,
    maxSkew,
    whenUnsatisfiable: 'ScheduleAnyway',
    labelSelector: podClass.ownerSelector,
  }));
  return { hard: [], soft: track(builtIn, false), builtIn: true };
}

function eligibleDomainsOf(
  { spec }: PodClass,
  constraint: TopologySpreadConstraint,
  keys: readonly string[],
  cluster: Cluster,
): EligibleDomains {
  const bySelector = constraint.nodeAffinityPolicy !== 'Ignore';
  const byTaints = constraint.nodeTaintsPolicy === 'Honor';
  const identity = JSON.stringify(['members', keys, bySelector && nodeSelectionOf(spec), byTaints && spec.tolerations]);
  const isCandidate = (node: NodeInfo): boolean =>
    keys.every((key) => labelValue(node.labels, key) !== undefined) &&
    (!bySelector || selectsNode(spec, node)) &&
    (!byTaints || repellingTaint(spec, node.taints) === undefined);
  return cluster.eligibleDomains(
    constraint.topologyKey,
    identity,
    isCandidate,
    byTaints ? statesOpenTo(spec) : PRESENT_STATES,
  );
}
