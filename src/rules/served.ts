// What is behind a Service before a change.
import { type Before, inBase } from './before';
import type { RuleContext } from './rule';
import type { Subject } from '../inventory/catalog';
import { describePods } from '../inventory/live/dumped-pods';
import { type Service, serviceOf } from '../inventory/services';
import { podSetsOf } from '../kinds';
import { LabelIndex } from '../kubernetes/label-index';
import { hasLabels, withoutPerPodLabels } from '../kubernetes/selectors';
import type { Labels } from '../kubernetes/types';
import { cached, groupBy } from '../support/collections';
import { counted } from '../support/words';

/** A workload as it is before the change. */
interface Maker {
  readonly id: string;
  readonly labels: Labels;
  readonly replicas: number;

  /** Only the base has it, so it is taken to be running. */
  readonly isAssumed: boolean;
}

/** What is behind a Service now. */
export interface Served {
  /** The labels of each ready pod. Where the dump lacks a workload, the base's template stands in. */
  readonly pods: readonly Labels[];
  readonly makers: readonly Maker[];

  /** `3 ready pods now`. */
  readonly words: string;
}

export function servedBefore(before: Before, { nodes }: RuleContext): (service: Service) => Served {
  const { catalog, pods } = before;
  const byName = new Map(nodes.map((node) => [node.name, node]));
  const index = new LabelIndex(
    pods.map((pod) => ({
      pod,
      namespace: pod.metadata?.namespace || before.namespace,
      labels: pod.metadata?.labels ?? {},
    })),
  );
  const subjects = groupBy(catalog.everySubject, ({ namespace }) => namespace);
  const makersByNamespace = new Map<string, Maker[]>();
  const makersOf = ({ id, object, live, namespace }: Subject): Maker[] =>
    (podSetsOf(live ?? object, catalog.siblingsIn(namespace)) ?? [])
      .filter(({ controller }) => controller !== 'Job' && !live?.metadata?.ownerReferences?.length)
      .map(({ template, selector, replicas = 1 }) => ({
        id,
        labels: template.metadata?.labels ?? {},
        replicas,
        isAssumed: pods.length === 0 || (live === undefined && index.select(namespace, selector).length === 0),
      }));

  return ({ subject: { namespace }, selector }) => {
    const all = cached(makersByNamespace, namespace, () => (subjects.get(namespace) ?? []).flatMap(makersOf));
    const selected = index.select(namespace, { matchLabels: selector }).map(({ pod }) => pod);
    const ready = describePods(selected, byName, false)
      .filter(({ state }) => state === 'ready')
      .map(({ pod }) => pod.metadata!.labels!);
    const assumed = all.filter(
      ({ labels, replicas, isAssumed }) =>
        isAssumed && replicas > 0 && hasLabels(labels, withoutPerPodLabels(selector)),
    );
    const seen = all.filter(({ labels, isAssumed }) => !isAssumed && ready.some((each) => hasLabels(each, labels)));
    return {
      pods: [...ready, ...assumed.map(({ labels }) => labels)],
      makers: [...seen, ...assumed],
      words: ready.length > 0 ? `${counted(ready.length, 'ready pod')} now` : 'pods in the base',
    };
  };
}

/** The Service as it is now. Undefined for one that the change adds. */
export function earlierService({ subject }: Service, before: Before): Service | undefined {
  const { catalog } = before;
  // Where neither the dump nor a base shows the Services, each is taken to be as the manifests have it.
  const isShown = catalog.subjects.length > 0 || catalog.clusterLists('Service');
  const object = subject.live ?? (isShown ? inBase(before, subject) : subject.object);
  return object && serviceOf({ ...subject, object });
}

/** Patroni, Vault and Argo Rollouts select by labels that pods get as they run. New pods will get them too. */
export function withoutRunTimeLabels({ subject, selector }: Service, now: Served, context: RuleContext): Labels {
  const templates =
    now.makers.length > 0 ? now.makers : context.workloads.filter(({ namespace }) => namespace === subject.namespace);
  const isSetAtRunTime = (key: string): boolean =>
    now.pods.some((labels) => key in labels) && !templates.some(({ labels }) => key in labels);
  const rest = Object.entries(withoutPerPodLabels(selector)).filter(([key]) => !isSetAtRunTime(key));
  return rest.length > 0 ? Object.fromEntries(rest) : selector;
}
