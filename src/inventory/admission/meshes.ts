// The service meshes whose marks on pods and namespaces say that a proxy is injected.
import type { Labels, ObjectMeta, PodTemplateSpec, ResourceRequirements } from '../../kubernetes/types';
import type { Subject } from '../catalog';

export interface Mesh {
  readonly name: string;
  readonly container: string;

  /** What the proxy has in the mesh's default installation. */
  readonly defaultResources: ResourceRequirements;

  /** By resource, the pod annotation that sets the proxy's request. */
  readonly requestAnnotations: Labels;
}

const ISTIO: Mesh = {
  name: 'Istio',
  container: 'istio-proxy',
  defaultResources: { requests: { cpu: '100m', memory: '128Mi' }, limits: { cpu: '2', memory: '1Gi' } },
  requestAnnotations: { cpu: 'sidecar.istio.io/proxyCPU', memory: 'sidecar.istio.io/proxyMemory' },
};

const LINKERD: Mesh = {
  name: 'Linkerd',
  container: 'linkerd-proxy',
  defaultResources: {},
  requestAnnotations: { cpu: 'config.linkerd.io/proxy-cpu-request', memory: 'config.linkerd.io/proxy-memory-request' },
};

export const MESHES = [ISTIO, LINKERD];

const ISTIO_INJECT = 'sidecar.istio.io/inject';
const ISTIO_REVISION = 'istio.io/rev';
const LINKERD_INJECT = 'linkerd.io/inject';

function marksOf(metadata: ObjectMeta | undefined): Labels {
  return { ...metadata?.annotations, ...metadata?.labels };
}

export function optsOut(pod: ObjectMeta | undefined): boolean {
  const marks = marksOf(pod);
  return marks[ISTIO_INJECT] === 'false' || marks[LINKERD_INJECT] === 'disabled';
}

/** A pod's own say overrides its namespace's, unless that has switched Istio off. */
export function meshOf({ metadata, spec }: PodTemplateSpec, namespace: Subject | undefined): Mesh | undefined {
  if (spec?.hostNetwork) return undefined;
  const onPod = marksOf(metadata);
  const onNamespace = { ...marksOf(namespace?.live?.metadata), ...marksOf(namespace?.object.metadata) };
  const injection = onNamespace['istio-injection'];
  const hasRevision = ISTIO_REVISION in onNamespace || ISTIO_REVISION in (metadata?.labels ?? {});
  const wantsIstio = onPod[ISTIO_INJECT] === 'true' || injection === 'enabled' || hasRevision;
  if (wantsIstio && onPod[ISTIO_INJECT] !== 'false' && injection !== 'disabled') return ISTIO;
  const linkerd = onPod[LINKERD_INJECT] ?? onNamespace[LINKERD_INJECT];
  return linkerd === 'enabled' || linkerd === 'ingress' ? LINKERD : undefined;
}
