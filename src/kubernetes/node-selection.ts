import { hasLabels, labelValue, meetsRequirement } from './selectors';
import { CORDON, repellingTaint, tolerates } from './tolerations';
import type { Labels, NodeSelectorTerm, PodSpec, Taint } from './types';

/** All of a node that selectors look at. */
export interface NamedNode {
  readonly name: string;
  readonly labels: Labels;
}

interface NodeRestrictions {
  readonly taints: readonly Taint[];
  readonly unschedulable: boolean;
}

/** An empty term matches no node. */
export function matchesTerm({ matchExpressions = [], matchFields = [] }: NodeSelectorTerm, node: NamedNode): boolean {
  return (
    matchExpressions.length + matchFields.length > 0 &&
    matchExpressions.every((requirement) => meetsRequirement(requirement, labelValue(node.labels, requirement.key))) &&
    matchFields.every((requirement) =>
      meetsRequirement(requirement, requirement.key === 'metadata.name' ? node.name : undefined),
    )
  );
}

export function requiredNodeTerms({ affinity }: PodSpec): readonly NodeSelectorTerm[] | undefined {
  return affinity?.nodeAffinity?.requiredDuringSchedulingIgnoredDuringExecution?.nodeSelectorTerms;
}

/** Whether a node meets a pod's nodeSelector and required node affinity. */
export function selectsNode(spec: PodSpec, node: NamedNode): boolean {
  return (
    hasLabels(node.labels, spec.nodeSelector) &&
    (requiredNodeTerms(spec)?.some((term) => matchesTerm(term, node)) ?? true)
  );
}

/** All of a spec that `selectsNode` reads. */
export function nodeSelectionOf(spec: PodSpec): unknown {
  return [spec.nodeSelector, requiredNodeTerms(spec)];
}

/** Whether a pod's selectors and tolerations allow a node, whatever runs there. */
export function mayUseNode(spec: PodSpec, node: NamedNode & NodeRestrictions): boolean {
  if (!selectsNode(spec, node)) return false;
  if (spec.nodeName) {
    const evicting = node.taints.filter(({ effect }) => effect === 'NoExecute');
    return node.name === spec.nodeName && repellingTaint(spec, evicting) === undefined;
  }
  return (!node.unschedulable || tolerates(spec, CORDON)) && repellingTaint(spec, node.taints) === undefined;
}

/** The value that the pods' nodes must have for a label, by the selector or else by every term of the required affinity. */
export function requiredNodeLabel(
  spec: PodSpec,
  key: string,
  isAlias: (other: string) => boolean = () => false,
): string | undefined {
  const isWanted = (other: string): boolean => other === key || isAlias(other);
  const selected = Object.entries(spec.nodeSelector ?? {}).find(([other]) => isWanted(other));
  if (selected !== undefined) return selected[1];
  const values = (requiredNodeTerms(spec) ?? []).map(({ matchExpressions = [] }) => {
    const only = matchExpressions.find(
      (each) => isWanted(each.key) && each.operator === 'In' && each.values?.length === 1,
    );
    return only?.values![0];
  });
  return values.every((value) => value === values[0]) ? values[0] : undefined;
}

/** Every label of which a pod requires one value. */
export function requiredNodeLabels(spec: PodSpec): Record<string, string> {
  const stated = (requiredNodeTerms(spec)?.[0]?.matchExpressions ?? []).map(({ key }) => key);
  const entries = [...Object.keys(spec.nodeSelector ?? {}), ...stated].map((key) => [
    key,
    requiredNodeLabel(spec, key),
  ]);
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
}

/** The keys of the node labels by which a pod selects its nodes. */
export function selectedKeysOf(spec: PodSpec): string[] {
  const required = (requiredNodeTerms(spec) ?? []).flatMap((term) => term?.matchExpressions ?? []);
  return [...Object.keys(spec.nodeSelector ?? {}), ...required.map(({ key }) => key)];
}
