// What webhooks and policies change in new pods, as far as the live pods show it. Added containers are in injection.ts.
import { itemsOf } from './defaults';
import {
  EVERY_CONTAINER,
  type Field,
  fieldsOf,
  hasSameValue,
  isResource,
  type Mutation,
  mutationsOf,
  placeOf,
} from './mutations';
import type { Priorities } from './priorities';
import { amountOf, podRequestsOf } from '../../kubernetes/pod-requests';
import type { PodSpec, Toleration } from '../../kubernetes/types';
import { cached, distinctBy, groupBy } from '../../support/collections';
import type { Catalog, Subject } from '../catalog';
import { withDaemonTolerations } from '../daemon-nodes';
import type { SetWithPods } from '../live/dumped-pods';
import type { Revisions, Sample } from '../live/revisions';

export interface Lesson {
  readonly mutations: readonly Mutation[];

  /** Some pods of one template have these, and others do not. */
  readonly disputed: readonly Mutation[];
}

/** Admission that sets these does so for a whole namespace. Sizes and pod affinity are each workload's own. */
const BY_NAMESPACE =
  /^(nodeSelector|tolerations|schedulerName|priorityClassName|securityContext|affinity nodeAffinity|containers \*)/;

const DEFAULT_TOLERATION = /^node\.kubernetes\.io\/(not-ready|unreachable) NoExecute 300$/;

function tolerationOf({ path, value }: Field): Toleration | undefined {
  return path[0] === 'tolerations' ? (value as Toleration) : undefined;
}

function asksFor(spec: PodSpec, resource: string | undefined): boolean {
  return podRequestsOf(spec).others.some(([name]) => name === resource);
}

/** A security setting that was added to one container and that all have, is added to any other too. */
function forEveryContainer(mutations: readonly Mutation[], { pod }: Sample): Mutation[] {
  const secured = mutations.filter(({ path, was }) => path[2] === 'securityContext' && was === undefined);
  const fields = secured.length === 0 ? undefined : fieldsOf(pod);
  return secured
    .map((mutation) => ({ ...mutation, path: ['containers', EVERY_CONTAINER, ...mutation.path.slice(2)] }))
    .filter((mutation) => holdsIn(mutation, pod, fields!));
}

function holdsIn(field: Field, { containers = [] }: PodSpec, fields: ReadonlyMap<string, Field>): boolean {
  const [root, name, ...rest] = field.path;
  const paths = name === EVERY_CONTAINER ? containers.map((each) => [root, each.name ?? '', ...rest]) : [field.path];
  return paths.every((path) => {
    const found = fields.get(placeOf({ ...field, path }));
    // Admission fills in a security context, and leaves what a template says of it.
    return found !== undefined && (path.includes('securityContext') || hasSameValue(found, field));
  });
}

/** What all pods have. Where an autoscaler has sized each differently, the largest counts. */
function lessonFrom(perPod: readonly (readonly Mutation[])[]): Lesson {
  const mutations: Mutation[] = [];
  const disputed: Mutation[] = [];
  const distinct = perPod.flatMap((each) => distinctBy(each, placeOf));
  for (const group of groupBy(distinct, placeOf).values()) {
    const [first] = group;
    const size = ({ path, value }: Mutation): number => amountOf(path.at(-1)!, value as string);
    if (group.length < perPod.length) disputed.push(first);
    else if (isResource(first)) mutations.push(group.reduce((a, b) => (size(b) > size(a) ? b : a)));
    else (group.every((each) => hasSameValue(each, first)) ? mutations : disputed).push(first);
  }
  return { mutations, disputed };
}

export class Learning {
  private readonly setsByNamespace: ReadonlyMap<string, SetWithPods[]>;
  private readonly samples = new Map<SetWithPods, Sample[]>();
  private readonly lessons = new Map<SetWithPods, Lesson>();
  private readonly usual = new Map<string, Mutation[]>();
  private deviceTolerations?: Mutation[];

  constructor(
    private readonly sets: readonly SetWithPods[],
    private readonly catalog: Catalog,
    private readonly revisions: Revisions,
    private readonly priorities: Priorities,
  ) {
    // An operator adds to its pods itself, and so does the DaemonSet controller.
    const telling = sets.filter(
      ({ subject, set }) => subject.object.apiVersion === 'apps/v1' && set.controller !== 'DaemonSet',
    );
    this.setsByNamespace = groupBy(telling, ({ subject }) => subject.namespace);
  }

  /** From a workload's own pods or, if none tells, from those of its namespace. */
  public about(declared: SetWithPods): Lesson {
    const { subject, set } = declared;
    const written = set.template.spec ?? {};
    const isTold = this.samplesOf(declared).length > 0;
    const { mutations, disputed } = isTold
      ? this.ownLesson(declared)
      : { mutations: this.usualIn(subject.namespace), disputed: [] };
    const forDevices = podRequestsOf(written).others.length === 0 ? [] : this.forDevices();
    return {
      mutations: [
        ...mutations.filter((each) => !this.isDeviceToleration(each, declared)),
        ...forDevices.filter((each) => asksFor(written, tolerationOf(each)!.key)),
      ],
      disputed,
    };
  }

  private samplesOf(declared: SetWithPods): Sample[] {
    return cached(this.samples, declared, () => this.revisions.samplesOf(declared));
  }

  private ownLesson(declared: SetWithPods): Lesson {
    return cached(this.lessons, declared, () => {
      const samples = this.samplesOf(declared);
      const perPod = samples.map((sample) => {
        const { template, pod } = sample;
        const written = declared.set.controller === 'DaemonSet' ? withDaemonTolerations(template) : template;
        const found = mutationsOf(written, pod).filter((each) => !this.isBuiltIn(each, pod, declared.subject));
        return [...found, ...forEveryContainer(found, sample)];
      });
      const lesson = lessonFrom(perPod);
      // Pods of two revisions differ by their templates.
      return new Set(samples.map(({ revision }) => revision)).size > 1 ? { ...lesson, disputed: [] } : lesson;
    });
  }

  /** What admission added to one workload of a namespace, and the pods of all the others have too. */
  private usualIn(namespace: string): Mutation[] {
    return cached(this.usual, namespace, () => {
      const telling = (this.setsByNamespace.get(namespace) ?? []).filter((each) => this.samplesOf(each).length > 0);
      const added = telling.flatMap((declared) =>
        this.ownLesson(declared).mutations.filter(
          (each) =>
            each.was === undefined &&
            BY_NAMESPACE.test(each.path.join(' ')) &&
            !this.isDeviceToleration(each, declared),
        ),
      );
      const pods = added.length === 0 ? [] : telling.map((each) => this.samplesOf(each)[0].pod);
      const fields = pods.map(fieldsOf);
      return distinctBy(added, placeOf).filter((mutation) =>
        pods.every((pod, index) => holdsIn(mutation, pod, fields[index])),
      );
    });
  }

  /** The ExtendedResourceToleration plugin lets a pod that asks for a device tolerate the taint of that name. */
  private isDeviceToleration(mutation: Mutation, declared: SetWithPods): boolean {
    const key = tolerationOf(mutation)?.key;
    return key !== undefined && this.samplesOf(declared).some(({ pod }) => asksFor(pod, key));
  }

  private forDevices(): Mutation[] {
    this.deviceTolerations ??= this.sets.flatMap((declared) =>
      this.ownLesson(declared).mutations.filter((each) => this.isDeviceToleration(each, declared)),
    );
    return this.deviceTolerations;
  }

  /** Whether it comes of an object that the check reads, which then says better what a new pod gets. */
  private isBuiltIn(mutation: Mutation, pod: PodSpec, { namespace }: Subject): boolean {
    const { path, value, was } = mutation;
    if (was !== undefined) return false;
    const { key, effect, tolerationSeconds } = tolerationOf(mutation) ?? {};
    if (DEFAULT_TOLERATION.test(`${key} ${effect} ${tolerationSeconds}`)) return true;
    if (path[0] === 'priorityClassName') return !this.priorities.isOnlyByName(value as string);
    if (isResource(mutation)) return this.isLimitRangeDefault(mutation, namespace);
    const runtimeClass = this.catalog.findClusterWide('RuntimeClass', pod.runtimeClassName ?? '');
    const { scheduling } = (runtimeClass?.live ?? {}) as { scheduling?: PodSpec };
    return scheduling !== undefined && fieldsOf(scheduling).has(placeOf(mutation));
  }

  /** A pod that has more than today's default got that from something else, unless the manifests bring the default. */
  private isLimitRangeDefault({ path, value }: Mutation, namespace: string): boolean {
    const resource = path.at(-1)!;
    return this.catalog
      .siblingsIn(namespace)
      .ofKind('LimitRange')
      .some((range) => {
        const isNew = !this.catalog.find('LimitRange', namespace, range.metadata?.name ?? '')?.fromCluster;
        return itemsOf([range], 'Container').some((item) => {
          const limit = item.default?.[resource] ?? item.max?.[resource];
          const given =
            path.at(-2) === 'limits' ? limit : (item.defaultRequest?.[resource] ?? limit ?? item.min?.[resource]);
          return given !== undefined && (isNew || amountOf(resource, given) >= amountOf(resource, value as string));
        });
      });
  }
}
