import type { ApiObject } from 'cdk8s';
import { Construct, IConstruct } from 'constructs';
import { customKind } from './custom-kind';
import { applyEdits, type Edit } from './edits';
import { PlacementPlan, PlacementRequest, planPlacement, Survey } from './placement-plan';
import { placersOf } from './placers';
import { recordPlacement } from '../../support/origin';
import { refuse } from '../../validation/problems';
import { propsOf, readProp } from '../../validation/props';
import { listOf, refusal, type Shape, text } from '../../validation/shape';
import { planAtSynth } from '../budgets/plan';
import { rewriteJson } from '../cdk8s/api-objects';
import { oncePerSynth } from '../cdk8s/synthesis';
import { recordOwnPlacement } from '../layers';
import { PLACEMENT_FIELDS } from '../option-shapes';

function nonEmptyListOf<T>(item: Shape<T>, fix: string): Shape<T[]> {
  return (value, written, gathered) => {
    if (Array.isArray(value) && value.length > 0) return listOf(item)(value, written, gathered);
    throw refusal(Construct.isConstruct(value) ? value.node.path : value, fix);
  };
}

function constructOf(app: IConstruct): Shape<IConstruct> {
  return (value) => {
    if (!Construct.isConstruct(value)) {
      throw refusal(value, 'use a construct, such as a Helm, an Include, an ApiObject or a chart');
    }
    if (value.node.root !== app) {
      throw refusal(value.node.path, 'it belongs to another app; use a construct of this one');
    }
    return value;
  };
}

function readProps(self: IConstruct, props: unknown, errors: string[]): PlacementRequest {
  const shape = propsOf(
    {
      ...PLACEMENT_FIELDS,
      targets: nonEmptyListOf(constructOf(self.node.root), 'use an array of at least one construct'),
      names: nonEmptyListOf(text, 'use an array of at least one name, or leave it out to place every workload'),
      customKinds: listOf(customKind),
    },
    { required: ['targets'] },
  );
  const { targets = [], names, customKinds = [], ...own } = readProp(shape, props, '', errors) ?? {};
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
  return { path: self.node.path, targets, names, customKinds, own };
}

const pendingEdits = new WeakMap<ApiObject, Map<IConstruct, readonly Edit[]>>();

/** The edits that an object's output gets. They are applied together, so that a List is copied once for all its Placements. */
function editsByPlacement(object: ApiObject): Map<IConstruct, readonly Edit[]> {
  const known = pendingEdits.get(object);
  if (known !== undefined) return known;
  const edits = new Map<IConstruct, readonly Edit[]>();
  pendingEdits.set(object, edits);
  rewriteJson(object, (json) => applyEdits(json, [...edits.values()].flat()));
  return edits;
}

/** Reads a Placement's props now, and at each synth plans its edits and applies them to the objects' output. */
export function placeAtSynth(self: IConstruct, props: unknown): void {
  const propErrors: string[] = [];
  const request = readProps(self, props, propErrors);
  const survey = oncePerSynth(self, () => new Survey(self.node.root), Survey);
  const placers = placersOf(self);
  recordOwnPlacement(self, { layer: request.own, customKinds: request.customKinds });
  let latest: PlacementPlan['edits'] = new Map();

  planAtSynth(self, () => {
    const { errors, claims, edits } = planPlacement(request, survey(), placers());
    for (const object of latest.keys()) editsByPlacement(object).delete(self);
    for (const [object, made] of edits) {
      editsByPlacement(object).set(self, made);
      recordPlacement(object, self);
    }
    latest = edits;
    return { errors: [...propErrors, ...errors], claims };
  });
}
