// Finds the construct that made an object, and the line of the user's code that creates it.
import { isAbsolute, relative, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { ApiObject } from 'cdk8s';
import type { IConstruct } from 'constructs';
import { apiObjectsUnder } from '../constructs/cdk8s/api-objects';
import type { ConstructSource } from '../fixes/fix';
import { idOfObject } from '../kinds/kind-info';
import type { KubeObject } from '../kubernetes/types';
import { type ConstructType, originOf, placementOf } from '../support/origin';

export interface Maker {
  readonly source: ConstructSource;

  /** Set where it is one of ours, whose props govern the object. */
  readonly type?: ConstructType;
  readonly givenProps?: readonly string[];
}

const FRAME = /(?:\(|at (?:async )?)((?:file:\/\/)?(?:\/|[A-Za-z]:\\).*):(\d+):\d+\)?$/;

/** The innermost call that is the user's own. A published construct that wraps ours lies in node_modules. */
function callerIn(stack = ''): Pick<ConstructSource, 'file' | 'line'> {
  for (const frame of stack.split('\n')) {
    const [, place, line] = FRAME.exec(frame) ?? [];
    if (place === undefined || place.split(/[\\/]/).includes('node_modules')) continue;
    const file = relative(process.cwd(), place.startsWith('file:') ? fileURLToPath(place) : place);
    return { file: isAbsolute(file) ? file : file.split(sep).join('/'), line: Number(line) };
  }
  return {};
}

/** The props of a zone's workload are those of its zonal construct. */
function zonalAround({ node: { scope } }: IConstruct): IConstruct | undefined {
  return scope && originOf(scope)?.type.startsWith('Zonal') ? scope : undefined;
}

function makerOf(object: ApiObject): Maker {
  const scope = object.node.scope!;

  // Our budget for a placed object is that object's child, and our autoscaler has an object of its own.
  const nearby = [scope, ...(object.kind === 'HorizontalPodAutoscaler' ? [scope.node.scope ?? scope] : [])];
  const near = placementOf(object) ?? placementOf(scope) ?? nearby.find((each) => originOf(each) !== undefined);
  const ours = near && (zonalAround(near) ?? near);
  const origin = ours && originOf(ours);
  if (origin === undefined) return { source: { path: (object.node.id === 'Resource' ? scope : object).node.path } };
  return {
    source: { path: ours!.node.path, ...callerIn(origin.stack) },
    type: origin.type,
    givenProps: origin.givenProps,
  };
}

/** Looks objects up by their ids. Only a name that a patch changed, or that is within a list, needs an object's output. */
export function makersIn(app: IConstruct, namespace: string): (id: string) => Maker | undefined {
  const index = (describe: (object: ApiObject) => KubeObject[]): Map<string, ApiObject> =>
    new Map(apiObjectsUnder(app).flatMap((each) => describe(each).map((json) => [idOfObject(json, namespace), each])));
  let asDeclared: Map<string, ApiObject> | undefined;
  let asWritten: Map<string, ApiObject> | undefined;
  return (id) => {
    asDeclared ??= index(({ apiVersion, kind, name, metadata }) => [
      { apiVersion, kind, metadata: { name, namespace: metadata.namespace } },
    ]);
    const object =
      asDeclared.get(id) ??
      (asWritten ??= index((each) => {
        const json = each.toJson();
        return Array.isArray(json.items) ? json.items.filter((item: KubeObject) => item?.apiVersion) : [json];
      })).get(id);
    return object && makerOf(object);
  };
}
