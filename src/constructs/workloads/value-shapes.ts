import { isRecord } from '../../support/values';
import { propsOf, type PropsOf, refused } from '../../validation/props';
import { type Shape, text, when } from '../../validation/shape';
import type { StructOptions } from '../../validation/struct';
import { CDK8S_PLUS, LINE } from '../cdk8s/plus';
import { classOf, isRenderable } from '../cdk8s/rendering';

/** A shape for each prop of `P`, so that a prop that cdk8s-plus adds fails our build. */
export type FieldsFor<P> = Readonly<Record<keyof P, Shape>>;

/** The shape of one of cdk8s-plus's own structs. */
export function structFor<P>(fields: FieldsFor<P>, options?: StructOptions): Shape<PropsOf<FieldsFor<P>>> {
  return propsOf(fields, options);
}

/** An instance of a class that has this method. It may come from another copy of its library, so its class is not asked. */
export function instanceWith<T>(method: string, fix: string): Shape<T> {
  return when((value) => isRecord(value) && typeof value[method] === 'function', fix);
}

/** Whether a value is of some class of cdk8s or cdk8s-plus other than this one. A user's own stand-in is not. */
export function isOtherClass(value: object, name: string): boolean {
  return (classOf(value) ?? name) !== name;
}

/** An instance of the cdk8s-plus value class with this name. */
export function valueOfClass<T>(name: string, fix: string): Shape<T> {
  return when((value) => isRenderable(value) && !isOtherClass(value, name), fix);
}

/** cdk8s-plus passes most values on as they are, so a `Lazy` or a resolver's token may stand for one. */
export function orDeferred(shape: Shape): Shape {
  return (value, written, gathered) => {
    const deferred = isRecord(value) && (typeof value.produce === 'function' || typeof value.resolve === 'function');
    return deferred ? value : shape(value, written, gathered);
  };
}

export const deferredText = orDeferred(text);

/** A prop that cdk8s-plus has from this line on. An older line would ignore it. */
export function sinceLine(line: number, shape: Shape): Shape {
  const fix = `${CDK8S_PLUS} has no such prop; use cdk8s-ha-${line} or a later line, or a JSON patch`;
  return LINE >= line ? shape : refused(fix);
}
