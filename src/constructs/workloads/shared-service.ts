// cdk8s-plus adds each StatefulSet's labels to its Service's selector, where those of the last replace the others'.
import { ApiObject } from 'cdk8s';
import type { IConstruct } from 'constructs';
import { hasLabels } from '../../kubernetes/selectors';
import type { Labels } from '../../kubernetes/types';
import { cached, groupBy } from '../../support/collections';
import { rewriteJson } from '../cdk8s/api-objects';
import { AbstractPod, type Service, StatefulSet } from '../cdk8s/plus';
import { rendered } from '../cdk8s/rendering';
import { oncePerSynth } from '../cdk8s/synthesis';
import { keepText } from '../cdk8s/yaml-text';

/**
 * On the pods of each set that is given a Service, from its first install on. It holds the Service's name.
 * When a second set comes, the Service can so select both by a label that the running pods have already.
 */
const SERVICE_LABEL = 'cdk8s-ha/service';

function podLabelsOf(pod: AbstractPod): Labels {
  return { ...(pod as StatefulSet).matchLabels, ...pod.podMetadata.toJson()?.labels };
}

function podsOf(app: IConstruct): { all: AbstractPod[]; byService: Map<Service, StatefulSet[]> } {
  const all = app.node.findAll().filter((each) => each instanceof AbstractPod);
  const sets = all.filter((each) => each instanceof StatefulSet);
  return { all, byService: groupBy(sets, ({ service }) => service) };
}

/** The StatefulSets that have one Service. */
class SharedService {
  /** For each set that was given the Service: itself, or the zonal construct whose sets are selected together already. */
  public readonly owners = new Map<StatefulSet, IConstruct>();
  private readonly pods: () => ReturnType<typeof podsOf>;
  private readonly selector: () => Labels | undefined;

  public constructor(private readonly service: Service) {
    this.pods = oncePerSynth(service, podsOf);
    this.selector = oncePerSynth(service, () => this.selectorOfAll());
    service.node.addValidation({ validate: oncePerSynth(service, () => this.gaps()) });
    rewriteJson(ApiObject.of(service), (json) => {
      const selector = this.selector();
      if (selector === undefined) return json;
      // What a patch has added stays.
      const before = this.unpatchedSelector();
      const patched = Object.entries(json.spec.selector ?? {}).filter(([key, value]) => before[key] !== value);
      return keepText({ ...json, spec: { ...json.spec, selector: { ...selector, ...Object.fromEntries(patched) } } });
    });
  }

  /** What a set's pods get besides their own labels. A construct that made its Service has no reason to expect another set. */
  public labelsFor(set: StatefulSet): Labels {
    const owner = this.owners.get(set);
    return owner === undefined || owner === this.service.node.scope ? {} : { [SERVICE_LABEL]: this.service.name };
  }

  private sets(): StatefulSet[] {
    return this.pods().byService.get(this.service) ?? [];
  }

  private unpatchedSelector(): Labels {
    return (this.service.ports.length > 0 && rendered(this.service).selector) || {};
  }

  /** Undefined where cdk8s-plus's will do. The labels that the sets have in common do, unless they would catch other pods. */
  private selectorOfAll(): Labels | undefined {
    if (new Set(this.sets().map((set) => this.owners.get(set) ?? set)).size < 2) return undefined;
    const pods = this.sets().map(podLabelsOf);
    const entries = Object.entries(this.unpatchedSelector()).filter(([, value]) => value !== undefined);
    const carriers = ([key, value]: [string, string]): number => pods.filter((labels) => labels[key] === value).length;
    const kept = entries.filter((entry) => carriers(entry) === 0 || carriers(entry) === pods.length);
    if (kept.length === entries.length) return undefined;
    const common = Object.fromEntries(kept);
    return kept.length === 0 || this.catchesOthers(common) ? { ...common, [SERVICE_LABEL]: this.service.name } : common;
  }

  private catchesOthers(selector: Labels): boolean {
    const sets = new Set<AbstractPod>(this.sets());
    return this.pods().all.some(
      (other) =>
        !sets.has(other) &&
        other.metadata.namespace === this.service.metadata.namespace &&
        hasLabels(podLabelsOf(other), selector),
    );
  }

  /** A set that made the Service itself, or is plain cdk8s-plus's, has no label by which to select it beside another. */
  private gaps(): string[] {
    const name = this.selector()?.[SERVICE_LABEL];
    if (name === undefined) return [];
    const lacking = this.sets().filter(
      (set) => ({ ...this.labelsFor(set), ...podLabelsOf(set) })[SERVICE_LABEL] !== name,
    );
    return [...new Set(lacking.map((set) => this.owners.get(set) ?? set))].map(
      ({ node }) =>
        `Several StatefulSets share this Service, and the pods of ${node.path} lack the label that it selects them by, ` +
        'so it would have no pods until they restart. Take two steps: ' +
        `first give ${node.path} podMetadata: { labels: { '${SERVICE_LABEL}': '${name}' } }, apply that alone, and wait for its rollout; ` +
        'then add the other sets.',
    );
  }
}

const shared = new WeakMap<Service, SharedService>();

/**
 * Keeps a Service that was given to `set` selecting all the sets that have it. Gives the labels that the pods need for that.
 * `owner` is the set, or its zonal construct.
 */
export function shareService(set: StatefulSet, owner: IConstruct): Labels {
  const service = cached(shared, set.service, () => new SharedService(set.service));
  service.owners.set(set, owner);
  return service.labelsFor(set);
}
