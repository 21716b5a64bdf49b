// What an apply makes of a live object: the manifest's fields, and those that others have set.
import type { KubeObject, LastApply } from './types';
import { isMapping, mappingsIn } from '../support/values';

/** The lists whose items are merged one by one, each with the field that tells them apart. */
export const MERGE_KEYS: Readonly<Record<string, string>> = {
  containers: 'name',
  initContainers: 'name',
  volumes: 'name',
  topologySpreadConstraints: 'topologyKey',
};

/** Each of these is one value, of which no part outlives an apply that states it. */
const ATOMIC = /\.(selector|labelSelector|(volumes|topologySpreadConstraints)\[.*\])$/;

/** A budget may have only one of these. */
const BUDGET_LIMITS = ['.minAvailable', '.maxUnavailable'];

/** A path's last step: `.replicas`, or `[app]` for an item of a list. */
export type Step = string;

/** Undefined for a value that is set and removed as one. */
export function partsOf(value: unknown, path: string): Map<Step, unknown> | undefined {
  if (ATOMIC.test(path)) return undefined;
  if (isMapping(value)) {
    return new Map(Object.entries(value).flatMap(([key, part]) => (part == null ? [] : [[`.${key}`, part]])));
  }
  const name = path.slice(path.lastIndexOf('.') + 1);
  if (!Array.isArray(value) || !Object.hasOwn(MERGE_KEYS, name)) return undefined;
  const items = new Map(mappingsIn(value).map((item) => [`[${item[MERGE_KEYS[name]]}]`, item]));
  return items.size === value.length ? items : undefined;
}

/** Says which fields are the deployer's. It gives the same for one part of a value, or undefined where that is not. */
export type Claim = (step: Step, path: string, value: unknown) => Claim | undefined;

/** The claim of a manifest that was applied. */
export function claimOf(written: unknown, path = ''): Claim {
  const parts = partsOf(written, path);
  return (step) => {
    if (parts === undefined) return claimOf(undefined);
    return parts.has(step) ? claimOf(parts.get(step), path + step) : undefined;
  };
}

/** An apply merges these, and the server looks after the rest. */
function mergedPartOf({ metadata, spec }: KubeObject): Pick<KubeObject, 'metadata' | 'spec'> {
  return { metadata: { labels: metadata?.labels, annotations: metadata?.annotations }, spec };
}

/** The paths of a live object's fields that are not the deployer's. */
export function othersFieldsOf(live: KubeObject, claim: Claim): string[] {
  const under = (value: unknown, path: string, own: Claim): string[] =>
    [...(partsOf(value, path) ?? [])].flatMap(([step, part]) => {
      const inner = own(step, path + step, part);
      return inner === undefined ? (path + step).slice(1) : under(part, path + step, inner);
    });
  return under(mergedPartOf(live), '', claim).sort();
}

/** The manifest with what stays of the live object. It is the manifest itself where nothing does. */
export function applied(manifest: KubeObject, live: KubeObject, { side, others = [] }: Partial<LastApply>): KubeObject {
  const foreign = new Set(others.map((path) => `.${path}`));
  const merge = (wanted: any, now: any, path: string, isUnderOthers: boolean): any => {
    const isOthers = isUnderOthers || foreign.has(path);
    if (wanted === undefined && isOthers) return now;
    // kubectl removes a mapping with all that is in it. The server leaves the parts that have another manager.
    if (wanted === undefined && (side !== 'server' || path.endsWith(']'))) return undefined;
    const [theirs, ours] = [partsOf(now, path), wanted === undefined ? new Map() : partsOf(wanted, path)];
    // The settings of one type of strategy mean nothing to another.
    const isRetyped = ours?.has('.type') && theirs?.has('.type') && wanted.type !== now.type;
    const isAtomic = side === 'server' && path.endsWith('.nodeSelector');
    if (theirs === undefined || ours === undefined || isRetyped || isAtomic) return wanted;

    const changed = [...theirs].flatMap(([step, part]): [Step, unknown][] => {
      const isRuledOut = BUDGET_LIMITS.includes(step) && BUDGET_LIMITS.some((limit) => ours.has(limit));
      if (path === '.spec' && !ours.has(step) && isRuledOut) return [];
      const merged = merge(ours.get(step), part, path + step, isOthers);
      return merged === ours.get(step) ? [] : [[step, merged]];
    });
    if (changed.length === 0) return wanted;
    // The manifest's items keep their places, by which a fix addresses them.
    if (Array.isArray(now)) return [...new Map([...ours, ...changed]).values()];
    return { ...wanted, ...Object.fromEntries(changed.map(([step, part]) => [step.slice(1), part])) };
  };
  const { metadata, spec } = mergedPartOf(live);
  // Another version of the API may have other names for the same settings.
  return merge(manifest, { metadata, spec: live.apiVersion === manifest.apiVersion ? spec : undefined }, '', false);
}
