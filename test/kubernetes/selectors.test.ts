import fc from 'fast-check';
import { formatSelector, matchesSelector, meetsRequirement } from '../../src/kubernetes/selectors';

const SEEDED = { seed: 1, numRuns: 500 };
const key = fc.constantFrom('app', 'tier', 'constructor', 'toString');
const value = fc.constantFrom('', 'a', 'b');
const labels = fc.array(fc.tuple(key, value)).map((pairs) => Object.fromEntries(pairs));
const matches = (requirement, given) => matchesSelector({ matchExpressions: [requirement] }, given);

test('matchLabels select exactly the supersets', () => {
  fc.assert(
    fc.property(labels, labels, (matchLabels, given) => {
      const own = new Map(Object.entries(given));
      return (
        matchesSelector({ matchLabels }, given) ===
        Object.entries(matchLabels).every(([name, wanted]) => own.get(name) === wanted)
      );
    }),
    SEEDED,
  );
});

test('each operator is the opposite of its twin, and inherited properties are no labels', () => {
  fc.assert(
    fc.property(
      key,
      fc.array(value),
      labels,
      (name, values, given) =>
        matches({ key: name, operator: 'In', values }, given) !==
          matches({ key: name, operator: 'NotIn', values }, given) &&
        matches({ key: name, operator: 'Exists' }, given) !== matches({ key: name, operator: 'DoesNotExist' }, given) &&
        matches({ key: name, operator: 'Exists' }, given) === Object.keys(given).includes(name),
    ),
    SEEDED,
  );
});

test('Gt and Lt compare whole numbers, and match nothing else', () => {
  const meets = (operator, bound, given) =>
    meetsRequirement({ key: 'k', operator, values: [String(bound)] }, String(given));
  const int64 = fc.bigInt(-(2n ** 63n), 2n ** 63n - 1n);
  fc.assert(
    fc.property(int64, int64, (a, b) => meets('Gt', a, b) === b > a && meets('Lt', a, b) === b < a),
    SEEDED,
  );
  fc.assert(
    fc.property(fc.string(), (text) => !meets('Gt', 0, `${text}x`) && !meets('Lt', `${text}x`, 0)),
    SEEDED,
  );
});

test('a missing selector matches nothing and an empty one everything', () => {
  fc.assert(
    fc.property(labels, (given) => !matchesSelector(undefined, given) && matchesSelector({}, given)),
    SEEDED,
  );
});

test('a selector prints as in kubectl', () => {
  const matchExpressions = [
    { key: 'b', operator: 'NotIn', values: ['1', '2'] },
    { key: 'c', operator: 'DoesNotExist' },
  ];
  expect(formatSelector({ matchLabels: { a: 'x' }, matchExpressions })).toBe('a=x,b notin (1,2),!c');
});
