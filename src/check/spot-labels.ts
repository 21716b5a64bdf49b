// The labels of spot nodes that the user, or the constructs, have named.
import type { CheckInput } from '../inventory/input';
import { SPOT_LABEL_ANNOTATION } from '../kubernetes/own-keys';
import { markedIfSpot } from '../kubernetes/spot';

type Cluster = Pick<CheckInput, 'nodes' | 'nodePools' | 'objects' | 'clusterObjects'>;

/** The same, with the nodes and pools marked that have one of the labels. */
export function withSpotLabels(cluster: Cluster, given: string | undefined, note: (text: string) => void): Cluster {
  const { nodes, nodePools, objects, clusterObjects = [] } = cluster;
  const annotated = [...objects, ...clusterObjects].map(
    ({ object }) => object.metadata?.annotations?.[SPOT_LABEL_ANNOTATION],
  );
  const named = [...new Set([given, ...annotated])].filter((label) => label !== undefined).sort();
  if (named.length === 0) return cluster;
  note(
    `Nodes with the label ${named.join(' or ')} are taken for spot nodes, by --spot-label or ${SPOT_LABEL_ANNOTATION}.`,
  );
  return {
    ...cluster,
    nodes: nodes.map((node) => ({
      ...node,
      metadata: { ...node.metadata, labels: markedIfSpot(node.metadata?.labels, named) },
    })),
    nodePools: nodePools.map((pool) => ({ ...pool, labels: markedIfSpot(pool.labels, named) })),
  };
}
