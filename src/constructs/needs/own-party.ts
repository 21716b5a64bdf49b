import type { ApiObject } from 'cdk8s';
import type { IConstruct } from 'constructs';
import type { Party } from './party';
import type { KubeObject } from '../../kubernetes/types';
import type { PlacementLayer } from '../../policy/layer';
import { layersInForce } from '../../policy/resolve';
import { appObject } from '../app-objects';
import { originalJson } from '../cdk8s/api-objects';
import { isPatched } from '../cdk8s/patched';
import { exemptionsOf, inheritedLayers } from '../layers';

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
