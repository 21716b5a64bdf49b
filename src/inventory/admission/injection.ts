// What webhooks add to new pods, as far as live pods and annotations show it.
import type { PodSet } from '../../kinds';
import { parseQuantity } from '../../kubernetes/quantity';
import type { Container, Labels, PodSpec, ResourceList } from '../../kubernetes/types';
import { cached, groupBy } from '../../support/collections';
import type { Catalog } from '../catalog';
import { type Mesh, MESHES, meshOf, optsOut } from './meshes';
import type { DumpedPod } from '../live/dumped-pods';
import { isActive } from '../live/live-pod';
import type { DeclaredSet } from '../live/owners';

interface SetWithPods extends DeclaredSet {
  readonly pods: readonly DumpedPod[];
}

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

function namesIn({ containers = [], initContainers = [] }: PodSpec): (string | undefined)[] {
  return [...containers, ...initContainers].map(({ name }) => name);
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
  const isProxy = ({ name }: Container): boolean => MESHES.some((mesh) => mesh.container === name);
  return keeping(
    fullest,
    (each) => isExtra(each) && (isProxy(each) || specs.every((spec) => namesIn(spec).includes(each.name))),
  );
}

function annotatedRequests({ requestAnnotations }: Mesh, annotations: Labels = {}): ResourceList {
  const entries = Object.entries(requestAnnotations).map(([resource, key]) => [resource, annotations[key]]);
  return Object.fromEntries(
    entries.filter(([, amount]) => amount !== undefined && parseQuantity(amount) !== undefined),
  );
}

export class Injections {
  private readonly setsByNamespace: ReadonlyMap<string, SetWithPods[]>;
  private readonly byNamespace = new Map<string, Added>();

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
    const mesh = meshOf(set.template, this.catalog.findClusterWide('Namespace', subject.namespace));
    const newlyOptsOut = optsOut(metadata) && !subject.fromCluster;
    let added = NOTHING;
    // Against a changed template, a container that the change removes would look injected.
    if (pods.some(isActive)) added = addedTo((liveSet ?? set).template.spec ?? {}, pods);
    else if (!optsOut(metadata) && !written.hostNetwork) added = this.usualIn(subject.namespace);
    if (newlyOptsOut) added = keeping(added, ({ name }) => !MESHES.some((each) => each.container === name));

    const isSeen =
      mesh === undefined || namesIn(added).includes(mesh.container) || namesIn(written).includes(mesh.container);
    if (mesh !== undefined) {
      const requests = annotatedRequests(mesh, metadata?.annotations);
      const resize = (container: Container): Container =>
        container.name === mesh.container
          ? {
              ...container,
              resources: { ...container.resources, requests: { ...container.resources?.requests, ...requests } },
            }
          : container;
      // Live pods without the proxy show that the mark has no effect, unless the manifests bring it.
      const isNewMark =
        liveSet !== undefined && meshOf(liveSet.template, undefined) !== meshOf(set.template, undefined);
      const isDue = !namesIn(added).includes(mesh.container) && (pods.length === 0 || isNewMark);
      const proxy = isDue ? [{ name: mesh.container, resources: mesh.defaultResources }] : [];
      added = {
        containers: [...added.containers, ...proxy].map(resize),
        initContainers: added.initContainers.map(resize),
      };
    }

    const sample = pods.find(isActive)?.template.spec;
    return {
      assumedMesh: !isSeen && namesIn(added).includes(mesh.container) ? mesh.name : undefined,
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
