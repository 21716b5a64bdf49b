// Tells the check of the workloads that `PlacementDefaults.exempt` reaches, whoever wrote or places them.
import { ApiObject } from 'cdk8s';
import type { IConstruct } from 'constructs';
import { appObjectsIn } from './app-objects';
import { isOurs, rewriteInSynth } from './cdk8s/api-objects';
import { oncePerSynth } from './cdk8s/synthesis';
import { validateScope } from './cdk8s/validation';
import { exemptionsOf, ownPlacementOf, statedLayers } from './layers';
import { applyEdits, type FieldWrite } from './placement/edits';
import { coveredUnder } from './spare-capacity/covered';
import { type Exemption, exemptionFor, exemptionsIn } from '../kubernetes/exemptions';
import type { ObjectiveSpec } from '../kubernetes/objectives';
import { EXEMPT_ANNOTATION, WAIVED_ANNOTATION } from '../kubernetes/own-keys';
import type { KubeObject } from '../kubernetes/types';
import type { PlacementLayer } from '../policy/layer';
import { distinctObjectives } from '../policy/objectives';
import { layersInForce } from '../policy/resolve';
import { distinctBy } from '../support/collections';
import { refuse } from '../validation/problems';

/** The exemptions that an object states itself. */
export function ownExemptions({ metadata }: KubeObject, errors: string[]): Exemption[] {
  const fix = 'use a JSON list such as [{"loss": "zone", "reason": "A cache."}]';
  const prop = `metadata.annotations["${EXEMPT_ANNOTATION}"]`;
  return exemptionsIn(metadata) ?? refuse(errors, prop, metadata?.annotations?.[EXEMPT_ANNOTATION], fix) ?? [];
}

/** The annotations of an exempt workload, from its own root. `layers` are those whose objectives it is freed from. */
export function exemptionEdits(exemptions: readonly Exemption[], layers: readonly PlacementLayer[]): FieldWrite[] {
  const distinct = distinctBy(exemptions, JSON.stringify);
  const isWaived = ({ loss }: ObjectiveSpec): boolean => exemptionFor(loss, exemptions) !== undefined;
  const waived = distinctObjectives(layers.flatMap((layer) => layer.mustSurvive ?? []).filter(isWaived));
  return Object.entries({ [EXEMPT_ANNOTATION]: distinct, [WAIVED_ANNOTATION]: waived })
    .filter(([, list]) => list.length > 0)
    .map(([key, list]) => ({ path: ['metadata', 'annotations', key], value: JSON.stringify(list) }));
}

/** The defaults in force for one of our own workloads. A Placement knows those of the others. */
function defaultsOf(object: ApiObject): readonly PlacementLayer[] {
  const { scope } = object.node;
  const own = isOurs(object) && scope!.node.defaultChild === object ? ownPlacementOf(scope!) : undefined;
  return own ? layersInForce([...statedLayers(scope!, object.name), own.layer]).slice(0, -1) : [];
}

/** `exempt` are the places in the output of the workloads that are exempt. */
function annotated(json: KubeObject, exempt: readonly number[], holder: ApiObject): KubeObject {
  const items = appObjectsIn(holder, json);
  const edits = exempt.flatMap((index) => {
    const item = items[index];
    const theirs = exemptionsIn(item.json.metadata);
    // The check names the fault in an annotation that cannot be added to.
    if (theirs === undefined) return [];
    const made = exemptionEdits([...theirs, ...exemptionsOf(holder)], []);
    made.push(...exemptionEdits(exemptionsOf(holder), defaultsOf(holder)).slice(1));
    return made.map(({ path, value }) => ({ path: [...item.path, ...path], value }));
  });
  return applyEdits(json, edits);
}

/** Gives the objects that hold an exempt workload. */
function annotateAll(app: IConstruct): Set<ApiObject> {
  const exempt = coveredUnder(app).filter(({ holder }) => exemptionsOf(holder).length > 0);
  for (const { holder, item } of exempt) rewriteInSynth(holder, annotated, item);
  return new Set(exempt.map(({ holder }) => holder));
}

export function annotateAtSynth(scope: IConstruct): void {
  const holders = oncePerSynth(scope, annotateAll);
  validateScope(scope, () => {
    const all = holders();
    if (!ApiObject.isApiObject(scope) || all.has(scope)) return [];
    const { kind, name } = scope;
    return [
      `PlacementDefaults.exempt: ${kind} ${name} has no objectives to be freed from; give it a workload with replicas.`,
    ];
  });
}
