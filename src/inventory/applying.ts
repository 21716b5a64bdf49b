// What applying one manifest does to the object that is there.
import type { CheckInput } from './input';
import { layoutOf, type Path } from '../kinds';
import { valueAt } from '../kinds/layout';
import { applied, claimOf, othersFieldsOf } from '../kubernetes/apply';
import { type Deployer, deployersOf, whoTreats } from '../kubernetes/deployers';
import { namespaceOf, objectId, type SourcedObject } from '../kubernetes/objects';
import { scalingOf } from '../kubernetes/scaling';
import type { KubeObject, LastApply } from '../kubernetes/types';

export interface Applying {
  /** The manifest, as it is written. */
  readonly manifest: KubeObject;

  /** The manifest before the change. */
  readonly base?: KubeObject;

  /** Those that are seen to deploy it. Empty where nothing shows that. */
  readonly deployers: readonly Deployer[];

  /** The deployer that is told to leave the object as it is. */
  readonly leftAloneBy?: Deployer;

  /**
   * The manifest drops its count of pods, which goes back to the default. With `client-side`, only such an apply does
   * that: another manager may have the field, and the server would then leave it.
   */
  readonly dropsCount?: 'always' | 'client-side';
}

/** Nothing says whose these are. The manifests are often one of several that add to them. */
const SHARED_METADATA = ['metadata.labels', 'metadata.annotations'];

/** Where neither a record nor a base says whose the live fields are, the manifest is taken for the whole object. */
function ownershipOf(live: KubeObject, base: KubeObject | undefined): Partial<LastApply> {
  if (live.lastApply?.others !== undefined) return live.lastApply;
  if (base !== undefined) return { others: othersFieldsOf(live, claimOf(base)) };
  return { others: ['Namespace', 'StorageClass'].includes(live.kind) ? SHARED_METADATA : [] };
}

/** With `wasScaled`, an autoscaler has set the count, or may have. */
function countDropped(path: Path, wasScaled: boolean, live?: KubeObject, base?: KubeObject): Applying['dropsCount'] {
  const [now, earlier] = [live, base].map((object) => valueAt<number>(object, path));
  const { side, others } = live?.lastApply ?? {};
  if (others !== undefined) {
    const isOthers = others.some((each) => `${path.join('.')}.`.startsWith(`${each}.`));
    return now === undefined || isOthers ? undefined : 'always';
  }
  if (earlier === undefined) return undefined;
  const isContested = (now !== undefined && now !== earlier) || wasScaled;
  return isContested && side !== 'client' ? 'client-side' : 'always';
}

function autoscaledAmong(sources: readonly SourcedObject[], defaultNamespace: string): Set<string> {
  const autoscalers = sources.filter(({ object }) => ['HorizontalPodAutoscaler', 'ScaledObject'].includes(object.kind));
  return new Set(
    autoscalers.map(({ object }) => {
      const { kind, name } = scalingOf(object);
      return objectId(kind, namespaceOf(object, defaultNamespace), name);
    }),
  );
}

/** Applies an input's manifests to `dumped`, which has the cluster's objects by `keyOf`. A result has a count only if its manifest does. */
export function applier(
  { base = [], clusterObjects = [], start, namespace: defaultNamespace }: CheckInput,
  keyOf: (source: SourcedObject) => string,
  dumped: ReadonlyMap<string, SourcedObject>,
): (source: SourcedObject) => { object: KubeObject; applying: Applying } {
  const earlier = new Map(base.map((source) => [keyOf(source), source.object]));
  const autoscaled = autoscaledAmong([...base, ...clusterObjects], defaultNamespace);
  // An object that the dump lacks is deployed as the others of its manifests are.
  const ofOthers = [...new Set([...earlier.keys()].flatMap((key) => deployersOf(dumped.get(key)?.object)))];
  return (source) => {
    const { object: manifest, unedited } = source;
    const namespace = namespaceOf(manifest, defaultNamespace);
    const key = keyOf(source);
    const inDump = dumped.get(key)?.object;
    const deployers = inDump === undefined ? ofOthers : deployersOf(inDump);
    // A fresh install replaces nothing in a namespace.
    const live = start === 'live' || namespace === undefined ? inDump : undefined;
    const before = earlier.get(key);
    const present = live ?? before;
    if (present === undefined) return { object: manifest, applying: { manifest, deployers } };
    const leftAloneBy = whoTreats(manifest, 'left-alone', deployers);
    if (leftAloneBy !== undefined) return { object: present, applying: { manifest, deployers, leftAloneBy } };

    const isWhole = (['replaced', 'made-anew'] as const).some((each) => whoTreats(manifest, each, deployers));
    const path = layoutOf(manifest)?.replicas;
    // A fix that removes the count comes with the steps that keep it.
    const lacksCount = path !== undefined && [manifest, unedited].every((each) => valueAt(each, path) === undefined);
    const wasScaled = autoscaled.has(objectId(manifest.kind, namespace, manifest.metadata?.name ?? ''));
    const dropsCount = lacksCount ? (isWhole ? 'always' : countDropped(path, wasScaled, live, before)) : undefined;
    const applying = { manifest, base: before, deployers, dropsCount };
    if (live === undefined || isWhole) return { object: manifest, applying };

    const { side, others = [] } = ownershipOf(live, before);
    const staying = others.filter((each) => each !== path?.join('.'));
    return { object: applied(manifest, live, { side, others: staying }), applying };
  };
}
