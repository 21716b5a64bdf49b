// The autoscalers that others wrote, and those that a Placement adds.
import { ApiObject, App, Chart } from 'cdk8s';
import { releaseKeys } from './helm-releases';
import { asProportionalAutoscaler } from '../../kubernetes/proportional-autoscaler';
import { scalingOf } from '../../kubernetes/scaling';
import type { KubeObject } from '../../kubernetes/types';
import { groupBy } from '../../support/collections';
import { isSameData } from '../../support/values';
import type { AppObject, AppObjects } from '../app-objects';
import { CompanionObject } from '../cdk8s/own-object';
import { Deployment } from '../cdk8s/plus';
import { addAutoscaler, AUTOSCALER_ID, type AutoscalingOptions } from '../workloads/autoscaling';
import type { NeededRequest } from '../workloads/requests';

export interface TheirAutoscaler {
  readonly entry: AppObject;

  /** `Kind/name`. */
  readonly target: string;
  readonly namespace: string;

  /** Undefined where the cluster's size decides. */
  readonly min?: number;
}

/** Gives a function that finds a workload's autoscaler. One in its own chart comes first, since another may be for another cluster. */
export function autoscalersIn(inventory: AppObjects): (workload: AppObject) => TheirAutoscaler | undefined {
  const horizontal = [...inventory.ofKind('HorizontalPodAutoscaler'), ...inventory.ofKind('ScaledObject')].map(
    (entry) => {
      const { kind, name, min } = scalingOf(entry.json);
      return { entry, target: `${kind}/${name}`, namespace: entry.namespace, min };
    },
  );
  const proportional = inventory.ofKind('Deployment').flatMap((entry) => {
    const { flags, target } = asProportionalAutoscaler(entry.json) ?? {};
    return flags ? { entry, target: `Deployment/${target}`, namespace: flags.get('namespace') ?? entry.namespace } : [];
  });
  const byTarget = groupBy<TheirAutoscaler, string>([...horizontal, ...proportional], ({ target }) => target);
  return (workload) => {
    const { json, holder } = workload;
    const found = byTarget
      .get(`${json.kind}/${json.metadata?.name}`)
      ?.filter(
        ({ entry, namespace }) =>
          namespace === workload.namespace || releaseKeys(workload).others.includes(releaseKeys(entry).own[0]),
      );
    const inOwnChart = found?.find(({ entry }) => entry.holder.chart === holder.chart);
    const isTwin = (other: AppObject): boolean =>
      other.namespace === workload.namespace && other.json.metadata?.name === json.metadata?.name;
    const hasTwinThere = ({ entry }: TheirAutoscaler): boolean =>
      inventory.ofKind(json.kind).some((each) => each.holder.chart === entry.holder.chart && isTwin(each));
    return inOwnChart ?? found?.find((each) => !hasTwinThere(each));
  };
}

/** What a `HighlyAvailableDeployment` of that name would get. cdk8s-plus scales only its own classes, so one stands in. */
export function autoscalerFor(
  { apiVersion, kind, metadata = {} }: KubeObject,
  name: string,
  options: AutoscalingOptions,
): { json: KubeObject; requests: NeededRequest[] } {
  const standIn = new Deployment(new Chart(new App(), 'chart'), 'target', {
    metadata: { name, namespace: metadata.namespace || undefined },
  });
  const requests = addAutoscaler(standIn, options);
  const json: KubeObject = ApiObject.of(standIn.node.findChild(AUTOSCALER_ID)).toJson();
  const scaleTargetRef = { apiVersion, kind, name: metadata.name };
  return { json: { ...json, spec: { ...json.spec, scaleTargetRef } }, requests };
}

export interface PlannedAutoscaler {
  readonly workload: AppObject;
  readonly json: KubeObject;
}

function emit({ workload: { holder, path }, json }: PlannedAutoscaler): ApiObject {
  const { apiVersion, kind, spec } = json;
  const metadata = { name: json.metadata!.name, namespace: json.metadata!.namespace };
  return new CompanionObject(holder, [AUTOSCALER_ID, ...path].join('-'), { apiVersion, kind, metadata, spec });
}

/** Gives a function that adds a synth's autoscalers to the app, each beside its workload, in place of the last synth's. */
export function autoscalerEmitter(): (planned: readonly PlannedAutoscaler[]) => void {
  let objects: ApiObject[] = [];
  let last: unknown = [];
  return (planned) => {
    const summary = planned.map(({ workload, json }) => [workload.holder.node.path, workload.path, json]);
    if (isSameData(summary, last)) return;
    for (const { node } of objects) node.scope!.node.tryRemoveChild(node.id);
    objects = planned.map(emit);
    last = summary;
  };
}
