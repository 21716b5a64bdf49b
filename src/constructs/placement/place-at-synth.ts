import { Construct, IConstruct } from 'constructs';
import { autoscalerEmitter } from './autoscalers';
import { type CustomKind, customKind } from './custom-kind';
import { applyEdits, type FieldWrite } from './edits';
import { planPlacement } from './placement-plan';
import { letNearerTake } from './placers';
import { ROLLOUT_FIELDS, RUNNING_FIELDS } from './running';
import { partyOf, type PlacementRequest, takeWorkloads } from './taking';
import type { KubeObject } from '../../kubernetes/types';
import { recordPlacement } from '../../support/origin';
import { refuse } from '../../validation/problems';
import { propsOf, readProp, refused } from '../../validation/props';
import { flag, listOf, refusal, type Shape, text } from '../../validation/shape';
import { planAtSynth } from '../budgets/plan';
import { rewriteInSynth } from '../cdk8s/api-objects';
import { oncePerSynth } from '../cdk8s/synthesis';
import { constructOf, nonEmptyListOf } from '../construct-shapes';
import { addLayer, recordOwnPlacement } from '../layers';
import { participate, statesNeeds } from '../needs/participate';
import { NEEDS_FIELDS, PLACEMENT_FIELDS } from '../option-shapes';

function readProps(self: IConstruct, props: unknown, errors: string[]): PlacementRequest {
  const shape = propsOf(
    {
      ...PLACEMENT_FIELDS,
      ...RUNNING_FIELDS,
      ...NEEDS_FIELDS,
      targets: nonEmptyListOf(constructOf(self.node.root), 'use an array of at least one construct'),
      names: nonEmptyListOf(text, 'use an array of at least one name, or leave it out to place every workload'),
      quorum: flag,
      customKinds: listOf(customKind),
    },
    { required: ['targets'] },
  );
  const { targets = [], names, quorum, customKinds = [], ...rest } = readProp(shape, props, '', errors) ?? {};
  const { replicas, autoscaling, strategy, preStopSleep, needs, ...own } = rest;
  checkDistinct(customKinds, errors);
  return {
    self,
    targets,
    names,
    quorum,
    needs,
    customKinds,
    own,
    running: { replicas, autoscaling, strategy, preStopSleep },
  };
}

/** The props of `Placement.all`, which also become defaults on its scope for the workloads that it does not place itself. */
function readBlanket(self: IConstruct, props: unknown, errors: string[]): PlacementRequest {
  const scope = self.node.scope!;
  const exception: Shape<IConstruct | string> = (value, written) => {
    if (typeof value === 'string') return value;
    if (Construct.isConstruct(value)) return constructOf(self.node.root)(value, written);
    throw refusal(value, "use a construct, or a workload's metadata.name");
  };
  const count = refused('not every program can run twice; give it to a Placement whose names list those that can');
  const shape = propsOf({
    ...PLACEMENT_FIELDS,
    ...ROLLOUT_FIELDS,
    replicas: count,
    autoscaling: count,
    except: listOf(exception),
    customKinds: listOf(customKind),
  });
  const { except, customKinds = [], strategy, preStopSleep, ...own } = readProp(shape, props ?? {}, '', errors) ?? {};
  checkDistinct(customKinds, errors);
  const rollout = { ...(strategy && { strategy }), ...(preStopSleep !== undefined && { preStopSleep }) };
  const blanket = { ...own, rollout, except, origin: `Placement.all on ${scope.node.path || 'the app'}` };
  addLayer(scope, blanket);
  return { self, targets: [scope], customKinds, own, running: rollout, blanket };
}

function checkDistinct(customKinds: readonly CustomKind[], errors: string[]): void {
  customKinds.forEach(({ group, kind }, index) => {
    const first = customKinds.findIndex((other) => other.group === group && other.kind === kind);
    if (first < index) {
      refuse(
        errors,
        `customKinds[${index}].kind`,
        kind,
        `customKinds[${first}] describes it already; remove one of the two`,
      );
    }
  });
}

/** They are applied together, so that a List is copied once for all its Placements. */
function withEdits(json: KubeObject, byPlacement: readonly (readonly FieldWrite[])[]): KubeObject {
  return applyEdits(json, byPlacement.flat());
}

/** Reads a Placement's props now, and at each synth plans its edits and applies them to the objects' output. */
export function placeAtSynth(self: IConstruct, props: unknown, blanket: boolean): void {
  const propErrors: string[] = [];
  const request = (blanket ? readBlanket : readProps)(self, props, propErrors);
  const taking = oncePerSynth(self, () => {
    if (blanket) letNearerTake(self);
    return takeWorkloads(request);
  });
  recordOwnPlacement(self, { layer: request.own, customKinds: request.customKinds, blanket, take: taking });
  const emitAutoscalers = autoscalerEmitter();
  const needs = participate({
    construct: self,
    needs: request.needs,
    hasAnnotatedNeeds: () => taking().taken.some(({ workload }) => statesNeeds(workload.owner.json.metadata)),
    parties: () => taking().taken.map(partyOf),
  });

  planAtSynth(self, () => {
    const { errors, claims, edits, autoscalers } = planPlacement(request, taking(), needs());
    for (const [object, made] of edits) {
      rewriteInSynth(object, withEdits, made);
      recordPlacement(object, self);
    }
    emitAutoscalers(autoscalers);
    return { errors: [...propErrors, ...needs().errorsOf(self), ...errors], claims };
  });
}
