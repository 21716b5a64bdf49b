// A plan as the props of the construct that made the objects, in TypeScript.
import { isDeepStrictEqual } from 'node:util';
import type { Plan } from './plan';
import type { Workload } from '../inventory/workload';
import { NODE_FAILURES } from '../kubernetes/tolerations';
import type { IntOrString, Toleration, TopologySpreadConstraint } from '../kubernetes/types';
import { HOSTNAME_LABEL, ZONE_LABEL } from '../kubernetes/well-known';
import type { ConstructSettings } from '../rules/edits/edit';
import type { ConstructType } from '../support/origin';

type Constraints = readonly TopologySpreadConstraint[];
type Props = Record<string, string | undefined>;

const ZONAL: readonly ConstructType[] = ['ZonalDeployment', 'ZonalStatefulSet'];

/** The settings that only some constructs have. A Placement has them where it was given them. */
const ONLY_ON: Partial<Record<keyof ConstructSettings, readonly ConstructType[]>> = {
  strategy: ['HighlyAvailableDeployment', 'ZonalDeployment'],
  replicas: ['HighlyAvailableDeployment', 'HighlyAvailableStatefulSet', 'CoreDnsDeployment', ...ZONAL],
  minReplicas: ['HighlyAvailableDeployment', 'ZonalDeployment'],
};

function quoted(text: string): string {
  return `'${JSON.stringify(text).slice(1, -1).replaceAll("'", "\\'")}'`;
}

/** `DoNotSchedule` of `WhenUnsatisfiable` is `WhenUnsatisfiable.DO_NOT_SCHEDULE`. */
function member(type: string, value: string | undefined): string | undefined {
  return value && `${type}.${value.replace(/(?<=[a-z])(?=[A-Z])/g, '_').toUpperCase()}`;
}

function struct(fields: Record<string, string | number | false | undefined>): string {
  const given = Object.entries(fields).filter(([, value]) => value !== undefined && value !== false);
  return `{ ${given.map(([key, value]) => `${key}: ${value}`).join(', ')} }`;
}

function amount(value: IntOrString): string {
  return `PercentOrAbsolute.${String(value).endsWith('%') ? 'percent' : 'absolute'}(${parseInt(String(value), 10)})`;
}

/** The whole value, so that it can stand in place of the one that is written. What is a default anyway is left out. */
function spread(constraint: TopologySpreadConstraint, changed: ReadonlySet<string>, usualKey?: string): string {
  const { topologyKey, maxSkew, minDomains, nodeAffinityPolicy, nodeTaintsPolicy, matchLabelKeys = [] } = constraint;
  const labels = Object.entries(constraint.labelSelector?.matchLabels ?? {});
  const selector = `{ labels: { ${labels.map(([key, value]) => `${quoted(key)}: ${quoted(value)}`).join(', ')} } }`;
  return struct({
    enabled: changed.has('enabled') && 'true',
    topologyKey: topologyKey !== usualKey && quoted(topologyKey),
    whenUnsatisfiable: member('WhenUnsatisfiable', constraint.whenUnsatisfiable),
    maxSkew: (changed.has('maxSkew') || maxSkew !== 1) && maxSkew,
    minDomains,
    nodeAffinityPolicy: member('NodeInclusionPolicy', nodeAffinityPolicy),
    nodeTaintsPolicy:
      (changed.has('nodeTaintsPolicy') || nodeTaintsPolicy !== 'Honor') &&
      member('NodeInclusionPolicy', nodeTaintsPolicy),
    matchLabelKeys: changed.has('matchLabelKeys') && `[${matchLabelKeys.map(quoted).join(', ')}]`,
    labelSelector: changed.has('labelSelector') && `LabelSelector.of(${selector})`,
  });
}

/** The constructs write the zone's constraint first, whatever its key, then the hostname's, then the extra ones. A zonal one has no such first. */
function spreadProps(written: Constraints, all: readonly ConstructSettings[], isZonal: boolean): Props {
  const now = new Map(written.map((each) => [each.topologyKey, each]));
  const changes = new Map<string, Set<string>>();
  for (const { spreads = [], spreadFields = [] } of all) {
    for (const each of spreads) {
      now.set(each.topologyKey, each);
      changes.set(each.topologyKey, new Set([...(changes.get(each.topologyKey) ?? []), ...spreadFields]));
    }
  }
  const first = written[0]?.topologyKey;
  const zoneKey =
    now.has(ZONE_LABEL) || first === HOSTNAME_LABEL || first === undefined || isZonal ? ZONE_LABEL : first;
  const valueFor = (key: string, usualKey?: string): string =>
    spread(now.get(key)!, changes.get(key) ?? new Set(), usualKey);
  const extraKeys = [...now.keys()].filter((key) => key !== zoneKey && key !== HOSTNAME_LABEL);
  return {
    ...(changes.has(zoneKey) && { zoneSpread: valueFor(zoneKey, ZONE_LABEL) }),
    ...(changes.has(HOSTNAME_LABEL) && { hostnameSpread: valueFor(HOSTNAME_LABEL, HOSTNAME_LABEL) }),
    ...(extraKeys.some((key) => changes.has(key)) && {
      extraSpread: `[${extraKeys.map((key) => valueFor(key)).join(', ')}]`,
    }),
  };
}

function toleration({ key, operator, value, effect, tolerationSeconds }: Toleration): string {
  return struct({
    key: key && quoted(key),
    operator: operator === 'Exists' && member('TolerationOperator', operator),
    value: value && quoted(value),
    effect: member('TaintEffect', effect),
    evictAfter: tolerationSeconds !== undefined && `Duration.seconds(${tolerationSeconds})`,
  });
}

/** The tolerations that `failoverAfter` writes, if a list has both, and the rest. */
function splitFailover(tolerations: readonly Toleration[]): { seconds?: number; rest: readonly Toleration[] } {
  const pair = NODE_FAILURES.map(({ key, effect }) =>
    tolerations.find((each) => each.key === key && each.effect === effect),
  );
  const seconds = pair[0]?.tolerationSeconds;
  if (seconds === undefined || pair[1]?.tolerationSeconds !== seconds) return { rest: tolerations };
  return { seconds, rest: tolerations.filter((each) => !pair.includes(each)) };
}

function tolerationProps(written: readonly Toleration[], tolerations = written): Props {
  const [before, after] = [written, tolerations].map(splitFailover);
  const isSame = isDeepStrictEqual(before.rest, after.rest);
  return {
    failoverAfter: after.seconds === before.seconds ? undefined : `Duration.seconds(${after.seconds})`,
    extraTolerations: isSame ? undefined : `[${after.rest.map(toleration).join(', ')}]`,
  };
}

/** It would stand in place of the prop that is written, so it says that KEDA's triggers stay. */
function autoscalingOf(minReplicas: number, autoscaler: Workload['autoscaler']): string {
  const triggers = autoscaler?.subject.object.kind === 'ScaledObject' ? ' /* beside its triggers */' : '';
  return `${struct({ minReplicas, maxReplicas: autoscaler?.max })}${triggers}`;
}

function strategyOf(strategy: NonNullable<ConstructSettings['strategy']>): string {
  if (strategy === 'Recreate') return 'DeploymentStrategy.recreate()';
  const limits = { maxSurge: amount(strategy.maxSurge), maxUnavailable: amount(strategy.maxUnavailable) };
  return `DeploymentStrategy.rollingUpdate(${struct(limits)})`;
}

/** One prop on each line. Undefined unless props can say the whole of the plan's edits. */
export function propsOf(
  { edits }: Plan,
  type: ConstructType,
  workload: Workload | undefined,
  givenProps: readonly string[] = [],
): string | undefined {
  const all = edits.flatMap(({ settings }) => settings ?? []);
  const last: ConstructSettings = Object.assign({}, ...all);
  const isGiven = (setting: string): boolean =>
    givenProps.includes(setting === 'minReplicas' ? 'autoscaling' : setting);
  const lacking = Object.entries(ONLY_ON).some(
    ([setting, types]) => setting in last && !types.includes(type) && !isGiven(setting),
  );
  if (edits.length === 0 || all.length < edits.length || lacking || type === 'SpareCapacity') return undefined;

  const { tolerations, strategy, budget, replicas, minReplicas, kubernetesVersion, spot, avoidNodes } = last;
  const written = workload?.set.template.spec;
  const isZonal = ZONAL.includes(type);
  const props = {
    ...spreadProps(written?.topologySpreadConstraints ?? [], all, isZonal),
    ...tolerationProps(written?.tolerations ?? [], tolerations),
    spot: spot && struct({ use: `SpotUse.${spot.use}`, provider: member('NodeProvider', spot.provider) }),
    requireNodes: avoidNodes && `[NodeLabelQuery.notIn(${quoted(avoidNodes[0])}, [${quoted(avoidNodes[1])}])]`,
    strategy: strategy && strategyOf(strategy),
    disruptionBudget: budget && struct({ enabled: 'true', maxUnavailable: amount(budget.maxUnavailable) }),
    [isZonal ? 'replicasPerZone' : 'replicas']: replicas,
    autoscaling: minReplicas && autoscalingOf(minReplicas, workload?.autoscaler),
    kubernetesVersion: kubernetesVersion && quoted(kubernetesVersion),
  };
  if (isZonal && 'zoneSpread' in props) return undefined;
  return Object.entries(props)
    .filter(([, value]) => value !== undefined)
    .map(([name, value]) => `${name}: ${value}`)
    .join(',\n');
}
