// The workloads that a SpareCapacity keeps room for.
import { ApiObject } from 'cdk8s';
import type { IConstruct } from 'constructs';
import { type KindInfo, workloadKindOf } from '../../kinds';
import { KNOWN_WORKLOAD_KINDS } from '../../kinds/known';
import { isListKind } from '../../kubernetes/lists';
import { scalingOf } from '../../kubernetes/scaling';
import type { KubeObject, PodSpec } from '../../kubernetes/types';
import { sumOf } from '../../support/collections';
import { originOf } from '../../support/origin';
import { appObjectsIn, writtenObjectsIn } from '../app-objects';
import { apiObjectsUnder } from '../cdk8s/api-objects';
import { oncePerSynth } from '../cdk8s/synthesis';
import { ownPlacementOf } from '../layers';

/** One workload: an object, or one item of a list. */
export interface Covered {
  readonly holder: ApiObject;
  readonly item: number;
  readonly kind: KindInfo;
  readonly name: string;
}

/** What a workload runs, as it will be written. */
export interface CoveredPods {
  readonly spec: PodSpec;

  /** The fewest. */
  readonly replicas: number;
  readonly stateful: boolean;
}

/** All but placeholders. */
function objectsUnder(scope: IConstruct): ApiObject[] {
  return apiObjectsUnder(scope).filter(({ node }) => originOf(node.scope!)?.type !== 'SpareCapacity');
}

/** The workloads under a scope that keep a count of pods. Only lists are serialized, since the program may not be done with the rest. */
export function coveredUnder(scope: IConstruct): Covered[] {
  const kinds = [
    ...scope.node.root.node.findAll().flatMap((each) => ownPlacementOf(each)?.customKinds ?? []),
    ...KNOWN_WORKLOAD_KINDS,
  ];
  return objectsUnder(scope).flatMap((holder) => {
    const { apiVersion, kind, name } = holder;
    const items: KubeObject[] = isListKind(kind)
      ? appObjectsIn(holder).map(({ json }) => json)
      : [{ apiVersion, kind, metadata: { name } }];
    return items.flatMap((json, item) => {
      const known = typeof json.apiVersion === 'string' ? workloadKindOf(json, kinds) : undefined;
      return known && !known.unscalable ? { holder, item, kind: known, name: json.metadata?.name ?? '' } : [];
    });
  });
}

function writtenOfKind(app: IConstruct, kind: string): KubeObject[] {
  return objectsUnder(app)
    .filter((object) => object.kind === kind || isListKind(object.kind))
    .flatMap((object) => writtenObjectsIn(object).map(({ json }) => json))
    .filter((json) => json.kind === kind);
}

export function podsOf({ holder, item, kind }: Covered): CoveredPods {
  const { json } = writtenObjectsIn(holder)[item];
  const ofKind = (other: string): KubeObject[] => {
    const all = oncePerSynth(holder, (app) => writtenOfKind(app, other), `written ${other}`);
    return all().filter(({ metadata }) => metadata?.namespace === json.metadata?.namespace);
  };
  const scaling = [...ofKind('HorizontalPodAutoscaler'), ...ofKind('ScaledObject')]
    .map(scalingOf)
    .find((each) => each.kind === json.kind && each.name === json.metadata?.name);
  const sets = kind.podSets(json, { ofKind });
  const scaled = kind.scalesShards ? undefined : scaling?.min;
  return {
    spec: sets[0]?.template.spec ?? {},
    replicas: scaled ?? sumOf(sets, ({ replicas = 1 }) => replicas),
    stateful: sets[0]?.controller === 'StatefulSet',
  };
}
