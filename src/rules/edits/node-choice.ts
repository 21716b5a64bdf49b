// Edits that keep pods off some nodes.
import { type ConstructSettings, type Edit, Size } from './edit';
import { podFieldEdit } from './pod-fields';
import { tightenSpread } from './spread';
import type { Inventory } from '../../inventory';
import type { Workload } from '../../inventory/workload';
import { requiredNodeTerms } from '../../kubernetes/node-selection';
import { formatSelector, labelValue, matchesSelector } from '../../kubernetes/selectors';
import { isSpot, spotLabelsIn } from '../../kubernetes/spot';
import { offSpotNodes, SPOT_PROVIDERS, type SpotProvider } from '../../kubernetes/spot-providers';
import { isHard } from '../../kubernetes/terms';
import type { Labels, Requirement } from '../../kubernetes/types';
import { SINCE } from '../../kubernetes/version';
import { groupBy } from '../../support/collections';
import { eligibleAmong } from '../spreading';

const TERMS = ['requiredDuringSchedulingIgnoredDuringExecution', 'nodeSelectorTerms'];

/** The terms of a node affinity are ORed, so each gets the requirements. An empty one matches no node, and stays so. */
function requireNodes(
  workload: Workload,
  inventory: Inventory,
  requirements: readonly Requirement[],
  what: string,
  settings: ConstructSettings | undefined,
): Edit[] {
  const terms = requiredNodeTerms(workload.set.template.spec ?? {}) ?? [];
  const inTerms = terms.flatMap(({ matchExpressions = [], matchFields = [] }, index) =>
    matchExpressions.length + matchFields.length === 0
      ? []
      : requirements.map((value) => ({ path: [...TERMS, index, 'matchExpressions', '-'], value })),
  );
  return podFieldEdit(workload, inventory, 'nodeAffinity', {
    words: `keep its pods off ${what}, with the required node affinity ${formatSelector({ matchExpressions: requirements })}`,
    size: Size.CONDITION,
    changes: terms.length > 0 ? inTerms : [{ path: TERMS, value: [{ matchExpressions: requirements }] }],
    settings,
  });
}

export function keepOffLabel(workload: Workload, inventory: Inventory, key: string, value: string): Edit[] {
  if (!eligibleAmong(inventory.nodes, workload).some(({ labels }) => labelValue(labels, key) === value)) return [];
  const requirement: Requirement = { key, operator: 'NotIn', values: [value] };
  return requireNodes(workload, inventory, [requirement], 'those nodes', { avoidNodes: [key, value] });
}

export function keepOffSpot(workload: Workload, inventory: Inventory): Edit[] {
  const marks = eligibleAmong(inventory.nodes, workload).flatMap(({ labels }) => spotLabelsIn(labels).slice(0, 1));
  const requirements = [...groupBy(marks, ([key]) => key)].map(([key, pairs]): Requirement => ({
    key,
    operator: 'NotIn',
    values: [...new Set(pairs.map(([, value]) => value))],
  }));
  if (requirements.length === 0) return [];
  const settings = settingsOffSpot(eligibleAmong(inventory.nodes, workload).filter(isSpot));
  return requireNodes(workload, inventory, requirements, 'spot nodes', settings);
}

/** `spot` takes one provider or one label, so it cannot say all where the nodes have nothing in common. */
function settingsOffSpot(nodes: readonly { readonly labels: Labels }[]): ConstructSettings | undefined {
  const isOnAll = ([key, value]: readonly [string, string]): boolean =>
    nodes.every(({ labels }) => labelValue(labels, key) === value);
  const avoidsAll = (provider: SpotProvider): boolean =>
    nodes.every(({ labels }) => !matchesSelector({ matchExpressions: offSpotNodes(provider) }, labels));
  const [provider] = Object.entries(SPOT_PROVIDERS).find(([, each]) => avoidsAll(each)) ?? [];
  if (provider !== undefined) return { spot: { use: 'NEVER', provider } };
  const label = spotLabelsIn(nodes[0].labels).find(isOnAll);
  return label && { avoidNodes: [...label] };
}

/** A hard spread over spot nodes and the others. It needs a label that tells them apart, and that they all have. */
export function mixWithSpot(unit: Workload, inventory: Inventory): Edit[] {
  const { nodes, version = Infinity } = inventory;
  const eligible = eligibleAmong(nodes, unit);
  const providers: [string, SpotProvider][] = Object.entries(SPOT_PROVIDERS);
  return providers.flatMap(([provider, { capacityKey: key }]) => {
    const values = eligible.map(({ labels }) => labelValue(labels, key));
    if (values.includes(undefined) || !eligible.some(isSpot)) return [];

    // `SpotUse.MIXED` writes just such a constraint, but for one that is there already or counts other pods.
    const isMixed = ({ settings: { spreads = [], spreadFields = [] } = {} }: Edit): boolean =>
      version >= SINCE.spreadMatchLabelKeys && spreadFields.join() === 'enabled' && !spreads[0].minDomains;
    return tightenSpread(unit, inventory, [key])
      .filter(({ settings }) => settings?.spreads?.every((each) => each.topologyKey === key && isHard(each)))
      .map((edit) => (isMixed(edit) ? { ...edit, settings: { spot: { use: 'MIXED' as const, provider } } } : edit));
  });
}
