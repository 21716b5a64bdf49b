// What is left to advise for pods that find no node, once the search has tried its edits and more nodes in vain.
import type { Inventory } from '../../inventory';
import type { Diagnosis } from '../../simulation/scheduler/diagnosis';

/** For the causes whose usual remedy names something that the search tries. The others keep theirs. */
const UNTRIED: Partial<Record<NonNullable<Diagnosis['filter']>, string>> = {
  'host-ports': 'Reach the pods through a Service instead of a host port.',
  'pod-affinity': 'See that the pods that it needs run, and that the input has them.',
  'pod-anti-affinity': 'Add nodes in more of the domains that the anti-affinity keeps apart.',
  resources: "Lower the pods' requests, or use larger nodes.",
  taints: 'Give it nodes without that taint.',
  'topology-label': 'Give the nodes the label that the constraint names.',
  'topology-spread': 'Add nodes in more domains of the constraint.',
  'volume-zone': 'A disk holds the pod in its zone. Use storage that is not tied to a zone.',
  cordon: 'Give it more kinds of node that it may use.',
};

export function untriedRemedy({ filter, remedy }: Diagnosis, { pools }: Inventory): string {
  // The search changes no pool.
  const isAboutPool = pools.groups.some(({ pool }) => remedy.includes(pool.title));
  return (filter === undefined || isAboutPool ? undefined : UNTRIED[filter]) ?? remedy;
}
