import { deployment, file, list, messageOf, SECRET, yaml } from './fixtures';
import { readObjects } from '../../src/manifests/syntax/objects';

const read = (content, note = (_: string) => {}) => [...readObjects(file(content), { note })];
const values = (content) => read(content).map(({ value }) => value as any);
const [a, b] = [deployment('a'), deployment('b')];
const both = yaml(a, b);

test.each([
  ['CRLF', both.replaceAll('\n', '\r\n')],
  ['CR', both.replaceAll('\n', '\r')],
  ['byte order marks', `\uFEFF${yaml(a)}---\n\uFEFF${yaml(b)}`],
  [
    'comments, directives and empty documents',
    `%YAML 1.1\n--- # first\n${yaml(a)}...\n---\n# none\n---\nnull\n---\n${yaml(b)}---`,
  ],
  ['concatenated JSON', JSON.stringify(a) + JSON.stringify(b, undefined, '\t')],
  ['JSON between dashes', `${JSON.stringify(a)}\n---\n${JSON.stringify(b)}`],
  ['a JSON array', JSON.stringify([a, b])],
  ['a JSON List', JSON.stringify(list([a, null, b]))],
  ['a YAML List', yaml(list([a, b]))],
  ['a YAML List with CRLF', yaml(list([a, b])).replaceAll('\n', '\r\n')],
  ['a List in a List', yaml(list([a, list([b])]))],
  [
    'a typed List whose items have no kind',
    JSON.stringify({
      items: [a, b].map(({ metadata, spec }) => ({ metadata, spec })),
      apiVersion: 'apps/v1',
      kind: 'DeploymentList',
    }),
  ],
])('reads %s', (_, content) => expect(values(content)).toEqual([a, b]));

test('scalars resolve as in kubectl', () => {
  expect(
    values(
      's: [y, No, on, oN, ~, 010, 0o10, 08, 0x1F, 0b11, 1_000, 1:30, 1e3, .5, 2001-01-01, 1e400, _1, !x 1, !!str 1, 500m]',
    )[0].s,
  ).toEqual([
    true,
    false,
    true,
    'oN',
    null,
    8,
    8,
    8,
    31,
    3,
    1000,
    '1:30',
    1000,
    0.5,
    '2001-01-01',
    '1e400',
    '_1',
    '1',
    '1',
    '500m',
  ]);
});

test('merges apply in order, as in kubectl', () => {
  const [{ s, t }] = values(
    'p: &p {x: 1, z: 1}\nq: &q {x: 3, w: 3}\ns: {x: 2, <<: *p, z: 2}\nt:\n  <<: [*p, *q]\n  <<: {v: 4}\n',
  );
  expect([s, t]).toEqual([
    { x: 1, z: 2 },
    { x: 1, z: 1, w: 3, v: 4 },
  ]);
});

test('an item may use the anchor of another', () => {
  const entries = read('kind: List\nitems:\n- a: &x 1\n- b: *x\n- c: 3\n');
  expect(entries.map(({ value, line }) => [value, line])).toEqual([
    [{ a: 1 }, 3],
    [{ b: 1 }, 4],
    [{ c: 3 }, 5],
  ]);
});

test('a repeated key keeps its last value, with a note', () => {
  const note = jest.fn();
  expect(read('a: 1\na: 2\n', note)[0].value).toEqual({ a: 2 });
  expect(note).toHaveBeenCalledWith(expect.stringContaining('f.yaml:2: a key is repeated'));
});

test('a kind that only ends in List stays whole', () => {
  expect(values('kind: IPAllowList\nspec: {}\n---\nkind: Menu\nitems:\n- a: 1\n')).toEqual([
    { kind: 'IPAllowList', spec: {} },
    { kind: 'Menu', items: [{ a: 1 }] },
  ]);
});

test.each([
  ['# c\n\na: 1\n---\n# c\nb: 1\n', [3, 6]],
  ['kind: List\nitems:\n  - a: 1\n\n  # c\n  - b: 1\n', [3, 6]],
  ['kind: List\nitems: [\n {a: 1},\n {b: 1}]\n', [3, 4]],
  ['{"items": [\n{"a": "]}\\""},\n\n{"b": 1}], "kind": "List"}\n{"c": 1}', [2, 4, 5]],
])('objects have their own lines in %j', (content, lines) =>
  expect(read(content).map(({ line }) => line)).toEqual(lines),
);

const bomb = ['a0: &a0 [1, 1]', ...Array.from({ length: 40 }, (_, n) => `a${n + 1}: &a${n + 1} [*a${n}, *a${n}]`)].join(
  '\n',
);

test.each([
  [Buffer.from(`\uFEFF${both}`, 'utf16le'), 'Save it as UTF-8'],
  [`a: 1\nb: ${SECRET}\n  c: 1\n`, ':3: not valid YAML'],
  [`a: 1\n---\nb: *${SECRET}\n`, ':3: an alias'],
  [`a: !${SECRET}!x 1\n`, ':1: a tag'],
  [`a:\n\tb: ${SECRET}\n`, ':2: a tab'],
  [`kind: List\nitems:\n- a: 1\n- b: "${SECRET}\n`, ':4: not valid YAML'],
  [`{"kind": "List", "items": [\n{"a": 1},\n{"b": "${SECRET}" "c": 1}]}`, ':3: not valid YAML or JSON'],
  ['{"kind": "List", "items": [\n{"a": 1}\n{"b": 1}]}', ':3: not valid YAML or JSON'],
  [`{"items": [\n{"a": "${SECRET}`, ':2: the file ends inside'],
  ['a: 1\nimage: {{ .Values.image }}\n', ':2: this is a template'],
  ['{{- if .Values.on }}\na: 1\n{{- end }}\n', 'helm template'],
  ['kind: A\nspec: 1\nkind: B\n', ':3: a second object'],
  ['a: 1\nb:\u00a02\nc: 3\n', 'no-break space'],
  ['```yaml\na: 1\n```\n', ':1: a Markdown code fence'],
  ['a: &a [*a]\n', 'inside its own anchor'],
  [bomb, 'limit of 10,000,000 values'],
  ['['.repeat(100_000), 'limit of 200 levels'],
  [`a: ${'['.repeat(100_000)}`, 'limit of 200 levels'],
  ['a: \0', 'not YAML or JSON text'],
])('refuses broken input %# without quoting it', (content, expected) => {
  const message = messageOf(() => read(content));
  expect(message).toContain(expected);
  expect(message).not.toContain(SECRET);
});
