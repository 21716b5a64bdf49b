import { JsonPatch } from 'cdk8s';
import fc from 'fast-check';
import { applyChanges } from '../../src/fixes/patch';

test("the operations make the same object through another library's JSON Patch, and the original stays", () => {
  // Keys of maps at the first two levels, and a list at the third.
  const key = fc.constantFrom('a', 'b/c', 'd~e');
  const change = fc.oneof(
    fc.record({ path: fc.tuple(key, key, fc.constant('-')), value: fc.nat(9) }),
    fc.record({ path: fc.tuple(key, key), value: fc.array(fc.nat(9)) }),
    fc.record({ path: fc.oneof(fc.tuple(key), fc.tuple(key, key), fc.tuple(key, key, fc.nat(1))) }),
  );
  const property = fc.property(fc.array(change, { maxLength: 8 }), (changes) => {
    const original = { a: { a: [1, 2] } };
    const { object, patch } = applyChanges(original, changes);
    const operations = patch.map(({ op, path, value }) => JsonPatch[op](path, structuredClone(value)));
    expect(JSON.stringify(JsonPatch.apply({ a: { a: [1, 2] } }, ...operations))).toBe(JSON.stringify(object));
    expect(original).toEqual({ a: { a: [1, 2] } });
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});
