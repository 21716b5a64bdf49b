import { requireNodeLabels } from '../../kubernetes/node-affinity';
import type {
  KubeObject,
  Labels,
  PodDisruptionBudget,
  PodTemplateSpec,
  ResourceRequirements,
} from '../../kubernetes/types';
import { READ_WRITE_ONCE } from '../claim-templates';
import { OPERATOR_PROBE } from '../containers';
import { apiGroupOf, nameOf, operatorBudget, type Siblings } from '../kind-info';
import { type Layout, type Path, placementFieldsUnder } from '../layout';
import type { ClaimTemplate, PodSet } from '../pod-set';
import { ONE_AT_A_TIME } from '../update';

// What Kafka and KafkaNodePool have in common.

export const STRIMZI_GROUP = 'kafka.strimzi.io';
export const CLUSTER_LABEL = 'strimzi.io/cluster';

/** The fields of a Kafka's `spec.kafka` or a pool's `spec`. Strimzi's pod template has no nodeSelector. */
export function strimziLayout(parent: Path): Layout {
  const pod = [...parent, 'template', 'pod'];
  return {
    ...placementFieldsUnder(pod),
    nodeSelector: undefined,
    podLabels: [...pod, 'metadata', 'labels'],
    replicas: [...parent, 'replicas'],
    resources: [...parent, 'resources'],
  };
}

/** The labels of all Kafka nodes of a cluster. Its other pods, such as the entity operator's, differ in the name. */
export function kafkaSelector(cluster: string): Labels {
  return { [CLUSTER_LABEL]: cluster, 'strimzi.io/name': `${cluster}-kafka` };
}

export function poolsOf(cluster: string, siblings: Siblings): KubeObject[] {
  return siblings
    .ofKind('KafkaNodePool')
    .filter((pool) => apiGroupOf(pool) === STRIMZI_GROUP && pool.metadata?.labels?.[CLUSTER_LABEL] === cluster);
}

/** The operator makes one budget for all nodes of a cluster. */
export function kafkaBudget(
  owner: KubeObject,
  cluster: string,
  kafka: KubeObject | undefined,
  nodes: number,
): PodDisruptionBudget {
  const maxUnavailable = kafka?.spec?.kafka?.template?.podDisruptionBudget?.maxUnavailable ?? 1;
  return operatorBudget(owner, `${cluster}-kafka`, {
    selector: { matchLabels: kafkaSelector(cluster) },
    minAvailable: Math.max(0, nodes - maxUnavailable),
  });
}

interface Storage {
  readonly type?: string;
  readonly id?: number;
  readonly class?: string;
  readonly size?: string;
  readonly selector?: Labels;
  readonly volumes?: readonly Storage[];
}

/** One for each persistent volume of a node, which has several with `type: jbod`. */
function claimTemplatesOf(storage: Storage | undefined, cluster: string): ClaimTemplate[] {
  return (storage?.volumes ?? [storage ?? {}])
    .filter(({ type }) => type === 'persistent-claim')
    .map((volume) => ({
      name: storage?.volumes ? `data-${volume.id}-${cluster}` : `data-${cluster}`,
      accessModes: READ_WRITE_ONCE,
      storageClassName: volume.class,
      size: volume.size,
      selector: volume.selector && { matchLabels: volume.selector },
    }));
}

/** The operator copies an object's labels to its pods, but for these. */
const UNCOPIED_LABELS = /^(app\.kubernetes\.io\/(?!part-of)|kustomize\.toolkit\.fluxcd\.io)/;

function copiedLabelsOf({ metadata }: KubeObject): Labels {
  return Object.fromEntries(Object.entries(metadata?.labels ?? {}).filter(([key]) => !UNCOPIED_LABELS.test(key)));
}

/** What a Kafka's `spec.kafka` and a pool's `spec` both say of their nodes. */
interface KafkaNodes {
  readonly replicas?: number;
  readonly resources?: ResourceRequirements;
  readonly storage?: Storage;

  /** Brokers that are aware of racks run only on nodes with this label. */
  readonly rack?: { readonly topologyKey?: string };
}

/** The nodes of a Kafka or of a pool. */
export function kafkaPods(
  owner: KubeObject,
  matchLabels: Labels,
  template: Required<PodTemplateSpec>,
  { replicas, resources, storage, rack }: KafkaNodes,
): PodSet {
  const cluster = matchLabels[CLUSTER_LABEL];
  const rackKey = rack?.topologyKey;
  const labels = {
    'app.kubernetes.io/part-of': `strimzi-${cluster}`,
    ...copiedLabelsOf(owner),
    ...template.metadata.labels,
    'strimzi.io/kind': 'Kafka',
    'strimzi.io/component-type': 'kafka',
    'app.kubernetes.io/name': 'kafka',
    'app.kubernetes.io/instance': cluster,
    'app.kubernetes.io/managed-by': 'strimzi-cluster-operator',
    ...matchLabels,
  };
  const written = template.spec.affinity;
  const affinity = rackKey
    ? { ...written, nodeAffinity: requireNodeLabels(written?.nodeAffinity, [{ key: rackKey, operator: 'Exists' }]) }
    : written;
  const claimTemplates = claimTemplatesOf(storage, cluster);
  return {
    name: nameOf(owner),
    controller: 'StatefulSet',
    replicas,
    selector: { matchLabels },
    template: {
      metadata: { ...template.metadata, labels },
      spec: { ...template.spec, affinity, containers: [{ name: 'kafka', resources, readinessProbe: OPERATOR_PROBE }] },
    },
    update: ONE_AT_A_TIME,
    completedByOperator: true,
    volumeClaims: claimTemplates.length > 0,
    claimTemplates,
  };
}
