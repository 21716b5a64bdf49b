import { ApiObject } from 'cdk8s';
import type { IConstruct } from 'constructs';
import { oncePerSynth } from './synthesis';
import type { KubeObject } from '../../kubernetes/types';
import { cached } from '../../support/collections';
import { sharedKey } from '../../support/shared-keys';

const ORIGINAL_TO_JSON = sharedKey('original-to-json');
const OURS = sharedKey('ours');

/** cdk8s-plus makes its objects itself, so there is no subclass in which to override the output. cdk8s writes what `toJson` gives. */
export function replaceJson(object: ApiObject, toJson: () => KubeObject): void {
  object.toJson = toJson;
}

/** Changes an object's output after its JSON patches and the schema filter, so that any field reaches the YAML. */
export function rewriteJson(object: ApiObject, rewrite: (json: KubeObject) => KubeObject): void {
  const previous = object.toJson.bind(object);
  if (!(ORIGINAL_TO_JSON in object)) Object.defineProperty(object, ORIGINAL_TO_JSON, { value: previous });
  replaceJson(object, () => rewrite(previous()));
}

/** The functions of `rewriteInSynth` that each object's output goes through. */
const installed = new WeakMap<ApiObject, Set<unknown>>();

/** A `rewriteJson` that is decided at synth. `rewrite` runs once, with the items of all the latest synth's calls for the object. */
export function rewriteInSynth<T>(
  object: ApiObject,
  rewrite: (json: KubeObject, items: readonly T[], object: ApiObject) => KubeObject,
  item: T,
): void {
  const itemsByObject = oncePerSynth(object, () => new Map<ApiObject, T[]>(), rewrite);
  cached(itemsByObject(), object, () => []).push(item);
  const rewrites = cached(installed, object, () => new Set());
  if (!rewrites.has(rewrite)) rewriteJson(object, (json) => rewrite(json, itemsByObject().get(object) ?? [], object));
  rewrites.add(rewrite);
}

/** An object's output without any `rewriteJson`, which makes it safe to read while a rewrite is being planned. */
export function originalJson(object: ApiObject): KubeObject {
  const original: (() => KubeObject) | undefined = Reflect.get(object, ORIGINAL_TO_JSON);
  return original === undefined ? object.toJson() : original();
}

/** Marks an object that one of our constructs made and placed. */
export function markOurs(object: ApiObject): void {
  Object.defineProperty(object, OURS, { value: true });
}

export function isOurs(object: ApiObject): boolean {
  return OURS in object;
}

export function apiObjectsUnder(scope: IConstruct): ApiObject[] {
  return scope.node.findAll().filter((each): each is ApiObject => ApiObject.isApiObject(each));
}
