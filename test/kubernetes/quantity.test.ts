import fc from 'fast-check';
import { parseQuantity } from '../../src/kubernetes/quantity';

const SEEDED = { seed: 1, numRuns: 1000 };

test.each([
  ['100m', 3, 100],
  [0.1, 3, 100],
  ['.5', 3, 500],
  ['5.', 0, 5],
  ['+1k', 0, 1000],
  ['1.5Gi', 0, 1.5 * 2 ** 30],
  ['12e6', 0, 12e6],
  ['1E', 0, 1e18],
  ['1E3', 0, 1000],
  ['100n', 3, 1],
  [1e-7, 3, 1],
  ['-1500m', 0, -2],
  ['-0', 0, 0],
])('%s at scale %d is %d', (quantity, scale, expected) => expect(parseQuantity(quantity, scale)).toBe(expected));

test.each(['', '.', 'Gi', '1K', '1GB', '1 Gi', '1mi', '1,5', '1e', '1e1.5', '1e3k', '0x10', '1e999', NaN, Infinity])(
  '%j is no quantity',
  (quantity) => {
    expect(parseQuantity(quantity)).toBeUndefined();
  },
);

test('every spelling of an amount is the same, and whole units round up', () => {
  fc.assert(
    fc.property(fc.nat(1e9), (millis) => {
      for (const spelling of [
        `${millis}m`,
        `${millis}000u`,
        `${millis}e-3`,
        (millis / 1000).toFixed(3),
        millis / 1000,
      ]) {
        expect([parseQuantity(spelling, 3), parseQuantity(spelling)]).toEqual([millis, Math.ceil(millis / 1000)]);
      }
    }),
    { ...SEEDED, numRuns: 200 },
  );
});

test('any text gives a whole number or nothing', () => {
  fc.assert(
    fc.property(fc.string({ unit: fc.constantFrom(...'0019.+-eEKiMm '), maxLength: 8 }), (text) =>
      Number.isInteger(parseQuantity(text) ?? 0),
    ),
    SEEDED,
  );
});
