// Which of a workload's live pods have its present template. In the middle of a rollout only some do.
import { type PodSet, podSetsOf } from '../../kinds';
import { valueAt } from '../../kinds/layout';
import { objectId, revisionNumberOf } from '../../kubernetes/objects';
import { labelValue } from '../../kubernetes/selectors';
import type { PodSpec, PodTemplateSpec } from '../../kubernetes/types';
import { groupBy } from '../../support/collections';
import type { Catalog, Subject } from '../catalog';
import type { DumpedPod, SetWithPods } from './dumped-pods';
import type { PodTemplate } from './live-pod';
import { controllerOf, type DeclaredSet } from './owners';

/** A DaemonSet's pods count its templates in this label. */
const GENERATION_LABEL = 'pod-template-generation';

/** Stands for the revision of a ReplicaSet that the Deployment has yet to make. */
const UNMADE_REVISION = 'next';

/** A live pod, and the template that it was made from. */
export interface Sample {
  readonly pod: PodSpec;
  readonly template: PodSpec;
  readonly revision: string;
}

export class Revisions {
  private readonly replicaSetsByOwner: ReadonlyMap<string, Subject[]>;

  constructor(private readonly catalog: Catalog) {
    const numbered = catalog.everything('apps', 'ReplicaSet').filter((each) => revisionNumberOf(each.object) > 0);
    this.replicaSetsByOwner = groupBy(numbered, ({ object, namespace }) => {
      const owner = controllerOf(object);
      return objectId(owner?.kind ?? '', namespace, owner?.name ?? '');
    });
  }

  /** A pod's revision. Pods of a kind that has none are all of one. */
  public of({ set }: DeclaredSet, { labels }: PodTemplate): string {
    const label = set.controller === 'DaemonSet' ? GENERATION_LABEL : set.revisionLabel;
    return (label && labelValue(labels, label)) ?? '';
  }

  /** The revision that the cluster is at or is rolling to. `matches` says whether a pod fits the cluster's template. */
  public newest(declared: DeclaredSet, pods: readonly DumpedPod[], matches: (pod: PodTemplate) => boolean): string {
    const stated = this.stated(declared);
    if (stated !== undefined) return stated;
    const groups = [...groupBy(pods, ({ template }) => this.of(declared, template))];
    if (groups.length < 2) return groups[0]?.[0] ?? '';
    if (declared.set.controller === 'DaemonSet') {
      return groups.map(([generation]) => generation).sort((a, b) => Number(b) - Number(a))[0];
    }
    // Nothing states it. A rollout that was caught midway is waiting for its new pods.
    const likelihood = ([, group]: [string, DumpedPod[]]): number =>
      2 * Number(matches(group[0].template)) +
      Number(group.some(({ state }) => state === 'unscheduled' || state === 'unstarted' || state === 'unready'));
    return groups.sort((a, b) => likelihood(b) - likelihood(a))[0][0];
  }

  /** The template from which a pod's ReplicaSet makes more, if the dump has that ReplicaSet. */
  public templateOf({ subject, set }: DeclaredSet, { labels }: PodTemplate): PodTemplateSpec | undefined {
    const key = set.revisionLabel ?? '';
    return this.replicaSetsByOwner
      .get(subject.id)
      ?.map(({ object }): PodTemplateSpec | undefined => object.spec?.template)
      .find((template) => labelValue(template?.metadata?.labels, key) === labelValue(labels, key));
  }

  /** The set from which the cluster makes pods now: without the manifests, and without any fix. */
  public dumpedSetOf({ subject, set }: DeclaredSet): PodSet | undefined {
    if (subject.fromCluster && subject.unedited === undefined) return set;
    const object = subject.fromCluster ? subject.unedited : subject.live;
    const sets = object && podSetsOf(object, this.catalog.siblingsIn(subject.namespace));
    return sets?.find(({ name }) => name === set.name);
  }

  /** The live pods whose template is known, one of each sort. Those of the newest revision say the most. */
  public samplesOf(declared: SetWithPods): Sample[] {
    const pods = [...new Set(declared.pods.map(({ template }) => template))];
    if (pods.length === 0) return [];
    const stated = this.stated(declared);
    const dumped = this.dumpedSetOf(declared);
    // Where a changed template replaces no pod, the pods may be of any earlier one.
    const follows = dumped?.update !== undefined || dumped?.controller === 'Job';
    const samples = pods.flatMap((pod): Sample[] => {
      const revision = this.of(declared, pod);
      const isOfDumped = stated === undefined ? follows : revision === stated;
      const template = this.templateOf(declared, pod) ?? (isOfDumped ? dumped?.template : undefined);
      return template?.spec === undefined ? [] : [{ pod: pod.spec, template: template.spec, revision }];
    });
    const newest = samples.filter(({ revision }) => revision === stated);
    return newest.length > 0 ? newest : samples;
  }

  private stated({ subject, set }: DeclaredSet): string | undefined {
    if (subject.object.kind === 'StatefulSet') return valueAt<string>(subject.live, ['status', 'updateRevision']);
    const [newest] = [...(this.replicaSetsByOwner.get(subject.id) ?? [])].sort(
      (a, b) => revisionNumberOf(b.object) - revisionNumberOf(a.object),
    );
    // With Recreate, the next ReplicaSet is made only once the pods of the emptied one are gone.
    const { strategy, replicas = 1 } = subject.live?.spec ?? {};
    if (strategy?.type === 'Recreate' && replicas > 0 && newest?.object.spec?.replicas === 0) return UNMADE_REVISION;
    return newest && set.revisionLabel && labelValue(newest.object.spec?.template?.metadata?.labels, set.revisionLabel);
  }
}
