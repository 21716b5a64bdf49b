// How a workload learns that it is one zone's part of a zonal construct.
import type { IConstruct } from 'constructs';
import type { PlacementLayer } from '../../policy/layer';
import { layersInForce } from '../../policy/resolve';
import { builtInKeyOf } from '../../policy/spread';
import { refuse } from '../../validation/problems';
import type { k8s } from '../cdk8s/plus';

/** A key of a workload's props that only the zonal constructs can write. */
export const ZONE_MEMBER = Symbol('zone member');

export interface ZoneMember {
  /** The zonal construct. It has the budget, and reports the errors. */
  readonly group: IConstruct;
  readonly zone: string;
  readonly zoneCount: number;

  /** The environment variable that holds the zone. */
  readonly variable: string;

  /** The zonal construct is a user's subclass, which may hand on props of its own. */
  readonly subclassed: boolean;
}

export function zoneMemberOf(props: unknown): ZoneMember | undefined {
  return (props as { [ZONE_MEMBER]?: ZoneMember } | undefined)?.[ZONE_MEMBER];
}

/** A member's own props, with its zone in the node selector. The label is that of the zone spread. */
export function pinnedLayer(
  { zone }: ZoneMember,
  inherited: readonly PlacementLayer[],
  own: PlacementLayer,
  errors: string[],
): PlacementLayer {
  const key = builtInKeyOf('zoneSpread', layersInForce([...inherited, own]));
  if (own.nodeSelector?.[key] !== undefined) {
    refuse(errors, `nodeSelector["${key}"]`, own.nodeSelector[key], 'zones sets it for each zone; remove it');
  }
  return { ...own, nodeSelector: { ...own.nodeSelector, [key]: zone } };
}

/** The variable comes first, so that the container's own can refer to it. One of the same name wins. */
export function withZoneVariable(container: k8s.Container, { variable, zone }: ZoneMember): k8s.Container {
  const { env = [] } = container;
  if (env.some(({ name }) => name === variable)) return container;
  return { ...container, env: [{ name: variable, value: zone }, ...env] };
}
