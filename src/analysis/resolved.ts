import { type Inventory, inventoryOf } from '../inventory';
import { objectKey } from '../inventory/catalog';
import type { CheckInput } from '../inventory/input';
import type { SourcedObject } from '../kubernetes/objects';
import { cached } from '../support/collections';

/** The drills get the objects in a sequence of their own, so that their places in the files decide nothing. */
function sortedByKey({ objects, namespace }: CheckInput): SourcedObject[] {
  const keyed = objects.map((source) => ({ source, key: objectKey(source.object, namespace) }));
  const text = ({ source }: (typeof keyed)[number]): string => JSON.stringify(source.object);
  // Objects with a `generateName` may share their key.
  keyed.sort((a, b) => ((a.key === b.key ? text(a) < text(b) : a.key < b.key) ? -1 : 1));
  return keyed.map(({ source }) => source);
}

/** An input with its inventory, which is made when it is first needed. All runs on the input share it. */
export class Resolved<Input extends CheckInput> {
  private readonly byAttempt = new Map<number, Inventory>();

  constructor(public readonly input: Input) {}

  /** With each further attempt the pools have more spare nodes. */
  public inventory(attempt = 0): Inventory {
    const { input } = this;
    return cached(this.byAttempt, attempt, () => inventoryOf({ ...input, objects: sortedByKey(input) }, attempt));
  }
}
