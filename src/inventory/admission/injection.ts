// The containers that webhooks add to new pods, as far as live pods and annotations show it.
import type { PodSet } from '../../kinds';
import type { Container, PodSpec, ResourceRequirements } from '../../kubernetes/types';
import { cached, groupBy } from '../../support/collections';
import type { Catalog } from '../catalog';
import { annotatedSize, type Mesh, MESHES, meshOf, namespaceMetadata, optsOut } from './meshes';
import { containersOf } from '../../kubernetes/pod-requests';
import type { DumpedPod, SetWithPods } from '../live/dumped-pods';
import { isActive } from '../live/live-pod';
import { canonical } from '../live/scheduling-fields';

interface Added {
  readonly containers: readonly Container[];
  readonly initContainers: readonly Container[];
}

export interface Injection {
  /** The mesh whose proxy was added from its marks alone, as no live pod shows it. */
  readonly assumedMesh?: string;
  addTo(spec: PodSpec): PodSpec;
}

const NOTHING: Added = { containers: [], initContainers: [] };

function namesIn(spec: PodSpec): (string | undefined)[] {
  return containersOf(spec).map(({ name }) => name);
}

function keeping({ containers = [], initContainers = [] }: PodSpec, wanted: (container: Container) => boolean): Added {
  return { containers: containers.filter(wanted), initContainers: initContainers.filter(wanted) };
}

/** Containers that live pods have and their template lacks. */
function addedTo(template: PodSpec, pods: readonly DumpedPod[]): Added {
  const own = namesIn(template);
  // Pods of an older revision may have had other containers, and say nothing unless they have all of these.
  const specs = [...new Set(pods.filter(isActive).map((pod) => pod.template.spec))].filter((spec) =>
    own.every((name) => namesIn(spec).includes(name)),
  );
  const isExtra = ({ name }: Container): boolean => !own.includes(name);
  const [fullest] = specs.sort((a, b) => namesIn(b).length - namesIn(a).length);
  if (fullest === undefined) return NOTHING;
  // Only a known proxy counts when some revision lacks it: the others may be of the older template.
  const isProxy = ({ name }: Container): boolean => MESHES.some((mesh) => mesh.proxy === name);
  return keeping(
    fullest,
    (each) => isExtra(each) && (isProxy(each) || specs.every((spec) => namesIn(spec).includes(each.name))),
  );
}

function without(added: Added, { proxy, helpers }: Mesh): Added {
  return keeping(added, ({ name = '' }) => name !== proxy && !helpers.includes(name));
}

/** The mesh's containers with the size that a pod's annotations give them. */
function resized(added: Added, mesh: Mesh, size: ResourceRequirements): Added {
  const resize = (container: Container): Container => {
    const { name = '', resources: { requests, limits } = {} } = container;
    if (mesh.annotationsReplace) {
      return name === mesh.proxy || mesh.helpers.includes(name) ? { ...container, resources: size } : container;
    }
    const resources = { requests: { ...requests, ...size.requests }, limits: { ...limits, ...size.limits } };
    return name === mesh.proxy ? { ...container, resources } : container;
  };
  return { containers: added.containers.map(resize), initContainers: added.initContainers.map(resize) };
}

export class Injections {
  private readonly setsByNamespace: ReadonlyMap<string, SetWithPods[]>;
  private readonly byNamespace = new Map<string, Added>();
  private readonly proxies = new Map<string, Container[]>();

  constructor(
    sets: readonly SetWithPods[],
    private readonly catalog: Catalog,
  ) {
    // An operator adds containers of its own, and injectors pass over pods on the host's network.
    const telling = sets.filter(
      ({ subject, set, pods }) =>
        subject.object.apiVersion === 'apps/v1' &&
        pods.some(isActive) &&
        !set.template.spec?.hostNetwork &&
        !optsOut(set.template.metadata),
    );
    this.setsByNamespace = groupBy(telling, ({ subject }) => subject.namespace);
  }

  public into(declared: SetWithPods, liveSet: PodSet | undefined): Injection {
    const { subject, set, pods } = declared;
    const { metadata, spec: written = {} } = set.template;
    const namespace = this.catalog.findClusterWide('Namespace', subject.namespace);
    const mesh = meshOf(set.template, namespaceMetadata(subject.namespace, namespace?.object));
    const meshBefore =
      liveSet && meshOf(liveSet.template, namespaceMetadata(subject.namespace, namespace?.live ?? namespace?.object));
    const hasPods = pods.some(isActive);
    let added = NOTHING;
    // Against a changed template, a container that the change removes would look injected.
    if (hasPods) added = addedTo((liveSet ?? set).template.spec ?? {}, pods);
    else if (!optsOut(metadata) && !written.hostNetwork) added = this.usualIn(subject.namespace);
    if (optsOut(metadata) && !subject.fromCluster) added = MESHES.reduce(without, added);
    if (meshBefore !== undefined && meshBefore !== mesh) added = without(added, meshBefore);

    let assumedMesh: string | undefined;
    if (mesh !== undefined && !namesIn(written).includes(mesh.proxy)) {
      const size = annotatedSize(mesh, metadata);
      const isOwnProxy = hasPods && namesIn(added).includes(mesh.proxy);
      const isResized = !isOwnProxy || canonical(size) !== canonical(annotatedSize(mesh, liveSet?.template.metadata));
      const seen = isResized ? this.plainProxyIn(subject.namespace, mesh) : undefined;
      // Live pods without the proxy show that the mark has no effect, unless it is new or works for other pods.
      const isDue = isOwnProxy || !hasPods || seen !== undefined || (liveSet !== undefined && meshBefore !== mesh);
      const keepsOwn = isOwnProxy && (!isResized || size !== undefined);
      if (isDue && !keepsOwn) {
        const others = without(added, mesh);
        const proxy = { name: mesh.proxy, resources: seen?.resources ?? mesh.defaultResources };
        added = { ...others, containers: [...others.containers, proxy] };
        if (seen === undefined) assumedMesh = mesh.name;
      }
      if (isResized && size !== undefined) added = resized(added, mesh, size);
    }

    const sample = pods.find(isActive)?.template.spec;
    return {
      assumedMesh,
      addTo: (spec) => {
        const { containers, initContainers } = keeping(added, ({ name }) => !namesIn(spec).includes(name));
        const sameRuntime = spec.runtimeClassName !== undefined && spec.runtimeClassName === sample?.runtimeClassName;
        return {
          ...spec,
          containers: [...(spec.containers ?? []), ...containers],
          initContainers: [...initContainers, ...(spec.initContainers ?? [])],
          overhead: spec.overhead ?? (sameRuntime ? sample?.overhead : undefined),
        };
      },
    };
  }

  /** The proxy of some pod in a namespace that has the installation's size, as no annotation gives it another. */
  private plainProxyIn(namespace: string, mesh: Mesh): Container | undefined {
    return cached(this.proxies, `${namespace} ${mesh.name}`, () =>
      (this.setsByNamespace.get(namespace) ?? [])
        .map(({ subject, set, pods }) => ({ template: subject.live?.spec?.template ?? set.template, pods }))
        .filter(({ template }) => annotatedSize(mesh, template.metadata) === undefined)
        .flatMap(({ template, pods }) => Object.values(addedTo(template.spec ?? {}, pods)).flat())
        .filter(({ name }) => name === mesh.proxy)
        .slice(0, 1),
    )[0];
  }

  /** What was injected into the pods of every workload of a namespace. */
  private usualIn(namespace: string): Added {
    return cached(this.byNamespace, namespace, () => {
      const all = (this.setsByNamespace.get(namespace) ?? []).map(({ subject, set, pods }) =>
        addedTo(subject.live?.spec?.template?.spec ?? set.template.spec ?? {}, pods),
      );
      return keeping(all[0] ?? NOTHING, ({ name }) => all.every((added) => namesIn(added).includes(name)));
    });
  }
}
