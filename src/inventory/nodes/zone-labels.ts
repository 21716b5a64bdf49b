import type { Labels } from '../../kubernetes/types';
import { ZONE_LABEL } from '../../kubernetes/well-known';
import { cloudZoneOf } from '../../kubernetes/zones';
import type { NodeFacts } from '../node-info';

/** Other keys under which clouds and their disk drivers give a node's zone. Volumes are tied to a zone by these. */
const ZONE_ALIAS = /^(failure-domain\.beta\.kubernetes\.io|topology\.[\w.-]+)\/zone$/;

/** All nodes of a zone have the same value of these. */
const FOLLOWS_ZONE = /^(failure-domain\.beta\.kubernetes\.io|topology\.[\w.-]+)\/(zone|zone-id|region)$/;

export function isZoneAlias(key: string): boolean {
  return ZONE_ALIAS.test(key);
}

/** The labels that a new node gets from its zone, as the cluster's nodes show them. */
export function zoneLabels(zone: string, given: readonly NodeFacts[]): Labels {
  const labels: Record<string, string> = { [ZONE_LABEL]: zone };
  for (const node of given) {
    const itsZone = cloudZoneOf(node);
    for (const [key, value] of Object.entries(node.labels)) {
      if (itsZone === zone && FOLLOWS_ZONE.test(key)) labels[key] = value;
      else if (value === itsZone && isZoneAlias(key)) labels[key] ??= zone;
    }
  }
  return labels;
}
