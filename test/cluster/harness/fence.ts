import { isNamespaced } from './api';
import { HOSTNAME_LABEL } from '../../../src/kubernetes/well-known';

const FENCE_LABEL = 'example.org/stage';
let fences = 0;

/**
 * Copies nodes, and objects of one namespace, so that their stage can run beside others on one plane.
 * The copies get their own namespace, node names with a prefix, and a nodeSelector.
 */
export function fence(originalNodes, originalObjects) {
  const id = `s${++fences}`;
  const [nodes, objects] = JSON.parse(JSON.stringify([originalNodes, originalObjects.filter(isNamespaced)]));
  for (const { metadata } of nodes) {
    metadata.name = `${id}-${metadata.name}`;
    Object.assign(
      metadata.labels,
      { [FENCE_LABEL]: id },
      metadata.labels[HOSTNAME_LABEL] && { [HOSTNAME_LABEL]: metadata.name },
    );
  }
  for (const object of objects) {
    object.metadata.namespace = id;
    const spec = object.kind === 'Pod' ? object.spec : object.spec?.template?.spec;
    if (!spec) continue;
    spec.nodeSelector = { ...spec.nodeSelector, [FENCE_LABEL]: id };
    spec.nodeName &&= `${id}-${spec.nodeName}`;
    // Such a constraint would count other stages' nodes as domains, so it gets a copy of its label that only these nodes have.
    for (const constraint of spec.topologySpreadConstraints ?? []) {
      if (constraint.nodeAffinityPolicy !== 'Ignore' || constraint.whenUnsatisfiable !== 'DoNotSchedule') continue;
      const key = constraint.topologyKey;
      constraint.topologyKey = `${id}.example.org/${key.split('/').pop()}`;
      for (const {
        metadata: { labels },
      } of nodes.filter((each) => key in each.metadata.labels)) {
        labels[constraint.topologyKey] = labels[key];
      }
    }
  }
  return { nodes, objects };
}
