import { isSameData } from '../../src/support/values';

const VALUES = [
  null,
  0,
  '0',
  '',
  false,
  [],
  {},
  [0],
  { 0: 0 },
  [0, 0],
  [[]],
  [{}],
  [null],
  { a: null },
  { a: 1 },
  { b: 1 },
  { a: 1, b: 2 },
  { b: 2, a: 1 },
  { a: { b: [1, 2] } },
  { a: { b: [2, 1] } },
];

test('values are the same data exactly where their JSON is the same', () => {
  const texts = VALUES.map((value) => JSON.stringify(value));
  const same = texts.map((a) => texts.filter((b) => isSameData(JSON.parse(a), JSON.parse(b))));
  expect(same).toEqual(texts.map((text) => [text]));
});
