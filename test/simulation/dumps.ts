// Small clusters as a dump has them, and the check from that state.
import { analyze } from '../../src/analysis';
import { container, inputOf, zonedNodes } from '../rules/fixtures';

export const sized = (cpu: string, more = {}) => ({ containers: [container({ cpu })], ...more });
export const small = (sizes: Record<string, number>) => zonedNodes(sizes, { cpu: '2' });
export const rolling = (maxSurge, maxUnavailable) => ({ strategy: { rollingUpdate: { maxSurge, maxUnavailable } } });

const ownedBy = ({ apiVersion, kind, metadata: { name } }) => [{ apiVersion, kind, name, controller: true }];

/** A place is a node's name, with `!` after it for a pod that is not ready. `-` is a pod that has no node. */
function podOf(owner, name: string, place: string, labels = {}, more = {}) {
  const { metadata, spec } = owner.spec.template;
  const conditions = [{ type: 'Ready', status: place.endsWith('!') ? 'False' : 'True' }];
  return {
    apiVersion: 'v1',
    kind: 'Pod',
    metadata: { name, labels: { ...metadata.labels, ...labels }, ownerReferences: ownedBy(owner) },
    spec: { ...spec, nodeName: place === '-' ? undefined : place.replace('!', ''), ...more },
    status: place === '-' ? { phase: 'Pending' } : { phase: 'Running', conditions },
  };
}

/** One of a Deployment's ReplicaSets, and its pods. `more` goes into the pods' specs, as admission would put it. */
export function revisionOf(deployment, revision: number, places: string[], more = {}) {
  const { selector, template } = deployment.spec;
  const hash = { 'pod-template-hash': `hash${revision}` };
  const name = `${deployment.metadata.name}-hash${revision}`;
  const annotations = { 'deployment.kubernetes.io/revision': `${revision}` };
  const labels = { ...template.metadata.labels, ...hash };
  const replicaSet = {
    apiVersion: 'apps/v1',
    kind: 'ReplicaSet',
    metadata: { name, annotations, ownerReferences: ownedBy(deployment) },
    spec: { replicas: places.length, selector, template: { ...template, metadata: { labels } } },
  };
  return [replicaSet, ...places.map((place, i) => podOf(replicaSet, `${name}-${i}`, place, {}, more))];
}

/** A workload with its pods in these places. */
export function placed(workload, places: string[], more = {}): any[] {
  if (workload.kind === 'Deployment') return [workload, ...revisionOf(workload, 1, places, more)];
  const labels = { 'controller-revision-hash': 'hash1' };
  return [
    workload,
    ...places.map((place, i) => podOf(workload, `${workload.metadata.name}-${i}`, place, labels, more)),
  ];
}

/** With manifests it is a check of those, and without it is an audit. */
export function liveInputOf(dump: any[], manifests: any[] = [], more = {}) {
  const objects = dump.flat();
  const ofKind = (kind: string) => objects.filter((object) => object.kind === kind);
  return inputOf(ofKind('Node'), manifests, {
    pods: ofKind('Pod'),
    clusterObjects: objects
      .filter(({ kind }) => kind !== 'Node' && kind !== 'Pod')
      .map((object, i) => ({ object, file: 'cluster.yaml', line: i + 1 })),
    start: 'live',
    audit: manifests.length === 0,
    settings: { seeds: Array.from({ length: 40 }, (_, seed) => seed) },
    ...more,
  });
}

export function checkLive(dump: any[], manifests: any[] = [], more = {}) {
  const { workloads, daemonSets, findings, notes } = analyze(liveInputOf(dump, manifests, more));
  const rows = [...workloads, ...daemonSets];
  const results = Object.fromEntries(rows.map((row) => [row.name, row]));
  return {
    rows,
    results,
    web: results.web,
    notes,
    rules: findings.map(({ rule }) => rule),
    finding: (id: string) => findings.find(({ rule }) => rule === id),
  };
}
