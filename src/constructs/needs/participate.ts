// An app without needs pays for none of this, and does not load the rest of the folder.
import type { ApiObject } from 'cdk8s';
import type { IConstruct } from 'constructs';
import type { Needs, Participant, Party } from './party';
import type * as Passing from './passing';
import { NEEDS_ANNOTATION } from '../../kubernetes/own-keys';
import type { KubeObject } from '../../kubernetes/types';
import type { PlacementLayer } from '../../policy/layer';
import { layersInForce } from '../../policy/resolve';
import { sharedKey } from '../../support/shared-keys';
import { appObject } from '../app-objects';
import { originalJson } from '../cdk8s/api-objects';
import { isPatched } from '../cdk8s/patched';
import { oncePerSynth } from '../cdk8s/synthesis';
import { exemptionsOf, inheritedLayers } from '../layers';

const PARTICIPANT = sharedKey('needs-participant');
const NEEDS = sharedKey('needs');

const NONE: Needs = { passedTo: () => undefined, errorsOf: () => [] };

export function statesNeeds(
  metadata: { readonly annotations?: Readonly<Record<string, unknown>> } | undefined,
): boolean {
  return metadata?.annotations?.[NEEDS_ANNOTATION] != null;
}

function workOut(app: IConstruct): Needs {
  const all = app.node.findAll().flatMap((each): Participant[] => Reflect.get(each, PARTICIPANT) ?? []);
  if (!all.some((each) => each.needs != null || each.hasAnnotatedNeeds())) return NONE;
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- It needs the kinds, which are slow to load.
  return (require('./passing') as typeof Passing).passObjectives(app, all);
}

/** Registers a construct, and gives the needs of the current synth. */
export function participate(participant: Participant): () => Needs {
  const { construct } = participant;
  Object.defineProperty(construct, PARTICIPANT, { value: participant });
  const current = oncePerSynth(construct, (): { needs?: Needs } => ({}), NEEDS);
  return () => {
    const state = current();
    if (state.needs === undefined) {
      // A patched workload is rendered to learn its name, and asks for its objectives meanwhile.
      state.needs = NONE;
      state.needs = workOut(construct.node.root);
    }
    return state.needs;
  };
}

/** Only a patched object is rendered. Where that fails, its own construct reports why. */
function outputOr(outline: KubeObject, holder: ApiObject): KubeObject {
  try {
    return isPatched(holder) ? originalJson(holder) : outline;
  } catch {
    return outline;
  }
}

/** The workload of one of our constructs. `outline` has its metadata, its pods' labels and their DNS policy. */
export function ownParty(construct: IConstruct, holder: ApiObject, own: PlacementLayer, outline: KubeObject): Party {
  const json = outputOr(outline, holder);
  return {
    ...appObject(holder, json),
    template: json.spec?.template ?? {},
    title: construct.node.path,
    layers: layersInForce([...inheritedLayers(construct, holder.name), own]),
    exemptions: exemptionsOf(construct),
  };
}
