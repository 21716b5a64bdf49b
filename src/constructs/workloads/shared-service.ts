// cdk8s-plus adds each StatefulSet's labels to its Service's selector, where those of the last replace the others'.
import { ApiObject } from 'cdk8s';
import type { IConstruct } from 'constructs';
import { hasLabels } from '../../kubernetes/selectors';
import type { Labels } from '../../kubernetes/types';
import { rewriteJson } from '../cdk8s/api-objects';
import { AbstractPod, type Service, type StatefulSet } from '../cdk8s/plus';
import { rendered } from '../cdk8s/rendering';
import { oncePerSynth } from '../cdk8s/synthesis';
import { keepText } from '../cdk8s/yaml-text';

/** On the pods of sets that share a Service and have no other label to tell them from the rest. It holds the Service's name. */
const SERVICE_LABEL = 'cdk8s-ha/service';

function podLabelsOf(pod: AbstractPod): Labels {
  return { ...(pod as StatefulSet).matchLabels, ...pod.podMetadata.toJson()?.labels };
}

/** The StatefulSets that were given one Service. */
class SharedService {
  private readonly sets = new Set<AbstractPod>();
  private readonly owners = new Set<IConstruct>();
  private readonly selector: () => Labels | undefined;

  public constructor(private readonly service: Service) {
    this.selector = oncePerSynth(service, () => this.selectorOfAll());
    rewriteJson(ApiObject.of(service), (json) => {
      const selector = this.owners.size > 1 ? this.selector() : undefined;
      if (selector === undefined) return json;
      // What a patch has added stays.
      const before = this.unpatchedSelector();
      const patched = Object.entries(json.spec.selector ?? {}).filter(([key, value]) => before[key] !== value);
      return keepText({ ...json, spec: { ...json.spec, selector: { ...selector, ...Object.fromEntries(patched) } } });
    });
  }

  public add(set: StatefulSet, owner: IConstruct): void {
    this.sets.add(set);
    this.owners.add(owner);
  }

  /** What the pods need besides their own labels. */
  public podLabels(): Labels {
    const name = this.owners.size > 1 ? this.selector()?.[SERVICE_LABEL] : undefined;
    return name === undefined ? {} : { [SERVICE_LABEL]: name };
  }

  private unpatchedSelector(): Labels {
    return (this.service.ports.length > 0 && rendered(this.service).selector) || {};
  }

  /** The labels that the sets have in common do, unless they would catch other pods. A new label restarts the pods. */
  private selectorOfAll(): Labels | undefined {
    const pods = [...this.sets].map(podLabelsOf);
    const entries = Object.entries(this.unpatchedSelector()).filter(([, value]) => value !== undefined);
    const carriers = ([key, value]: [string, string]): number => pods.filter((labels) => labels[key] === value).length;
    const kept = entries.filter((entry) => carriers(entry) === 0 || carriers(entry) === pods.length);
    if (kept.length === entries.length) return undefined;
    const common = Object.fromEntries(kept);
    return kept.length === 0 || this.catchesOthers(common) ? { ...common, [SERVICE_LABEL]: this.service.name } : common;
  }

  private catchesOthers(selector: Labels): boolean {
    return this.service.node.root.node
      .findAll()
      .some(
        (other) =>
          other instanceof AbstractPod &&
          !this.sets.has(other) &&
          other.metadata.namespace === this.service.metadata.namespace &&
          hasLabels(podLabelsOf(other), selector),
      );
  }
}

const shared = new WeakMap<Service, SharedService>();

/**
 * Keeps a Service that was given to `set` selecting all the sets that it is given to. Gives the labels that the pods need for that.
 * `owner` is the set, or the zonal construct whose sets are selected together already.
 */
export function shareService(set: StatefulSet, owner: IConstruct): () => Labels {
  const service = shared.get(set.service) ?? new SharedService(set.service);
  shared.set(set.service, service);
  service.add(set, owner);
  return () => service.podLabels();
}
