import type { ApiObject } from 'cdk8s';
import { Construct, IConstruct } from 'constructs';
import { customKind } from './custom-kind';
import { applyEdits } from './edits';
import { PlacementPlan, PlacementRequest, Placers, planPlacement, Survey } from './placement-plan';
import { PLACEMENT_FIELDS } from '../../policy/layer';
import { refuse } from '../../validation/problems';
import { propsOf, readProp } from '../../validation/props';
import { listOf, refusal, type Shape, text } from '../../validation/shape';
import { planAtSynth } from '../budgets/plan';
import { rewriteJson } from '../cdk8s/api-objects';
import { oncePerSynth } from '../cdk8s/synthesis';

const PLACERS = Symbol.for('cdk8s-ha.placers');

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
    if (value.node.root !== app)
      throw refusal(value.node.path, 'it belongs to another app; use a construct of this one');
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

/** Reads a Placement's props now, and at each synth plans its edits and applies them to the objects' output. */
export function placeAtSynth(self: IConstruct, props: unknown): void {
  const propErrors: string[] = [];
  const request = readProps(self, props, propErrors);
  const survey = oncePerSynth(self, () => new Survey(self.node.root), Survey);
  const placers = oncePerSynth(self, (): Placers => new Map(), PLACERS);
  const rewritten = new WeakSet<ApiObject>();
  let latest: PlacementPlan['edits'] = new Map();

  planAtSynth(self, () => {
    const { errors, claims, edits } = planPlacement(request, survey(), placers());
    latest = edits;
    for (const object of edits.keys()) {
      if (!rewritten.has(object)) rewriteJson(object, (json) => applyEdits(json, latest.get(object) ?? []));
      rewritten.add(object);
    }
    return { errors: [...propErrors, ...errors], claims };
  });
}
