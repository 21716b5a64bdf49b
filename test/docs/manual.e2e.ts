import { spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import * as path from 'node:path';
import { loadAll } from 'js-yaml';
import * as ts from 'typescript';
import { blocksOf, read, ROOT } from './pages';

const pages = [
  'README.md',
  ...fs
    .readdirSync(path.join(ROOT, 'docs'))
    .filter((name) => name.endsWith('.md'))
    .map((name) => `docs/${name}`),
];

const blocks = pages.flatMap(blocksOf);
const inLanguage = (...languages) => blocks.filter(({ language }) => languages.includes(language));

test('every block says what it is, so that none goes unchecked', () => {
  expect(
    blocks.filter(({ language }) => !['ts', 'sh', 'yaml', 'json', 'text'].includes(language)).map(({ place }) => place),
  ).toEqual([]);
});

test('every TypeScript block compiles, in strict mode, against the built package', () => {
  const sources = new Map(
    inLanguage('ts')
      // One that imports the reader's own file is compiled beside that, in start.ts.
      .filter(({ code }) => !code.includes("from './"))
      .map(({ place, code }) => [path.join(ROOT, `${place.replace(/\W/g, '-')}.ts`), code]),
  );
  const options = {
    strict: true,
    noEmit: true,
    skipLibCheck: true,
    module: ts.ModuleKind.Node16,
    target: ts.ScriptTarget.ES2022,
    types: ['node', 'jest'],
  };
  const host = ts.createCompilerHost(options);
  const { readFile } = host;
  host.readFile = (file) => sources.get(file) ?? readFile(file);
  expect(sources.size).toBeGreaterThan(5);
  expect(
    ts.formatDiagnostics(ts.getPreEmitDiagnostics(ts.createProgram([...sources.keys()], options, host)), host),
  ).toBe('');
});

// The start's tasks are those of the reader's project.
test.each(inLanguage('sh').filter(({ place }) => !place.startsWith('docs/start.md')))(
  'the shell block at $place parses, and runs only tasks that exist',
  ({ code }) => {
    expect(spawnSync('bash', ['-n'], { input: code, encoding: 'utf8' })).toMatchObject({ status: 0, stderr: '' });
    const { scripts } = JSON.parse(read('package.json'));
    expect(
      [...code.matchAll(/npm run ([\w:-]+)/g)].map(([, task]) => task).filter((task) => !(task in scripts)),
    ).toEqual([]);
  },
);

test.each(inLanguage('yaml', 'json'))('the $language block at $place parses', ({ language, code }) => {
  expect(language === 'json' ? JSON.parse(code) : loadAll(code)[0]).toBeInstanceOf(Object);
});

test.each(pages)('the links of %s lead somewhere', (page) => {
  const anchorsOf = (file) =>
    [...read(file).matchAll(/^#+ (.*)$/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    );
  const broken = [...read(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]+))?\)/g)].filter(([, target, anchor]) => {
    const file = target ? path.join(path.dirname(page), target) : page;
    return !fs.existsSync(path.join(ROOT, file)) || (anchor && !anchorsOf(file).includes(anchor));
  });
  expect(broken.map(([link]) => link)).toEqual([]);
});

test("the README's table has every page", () => {
  expect(pages.slice(1).filter((page) => !read('README.md').includes(`](${page})`))).toEqual([]);
});

test('every public member has a doc comment, and every optional prop its default', () => {
  const types = Object.values<any>(JSON.parse(read('.jsii')).types);
  const members = types.flatMap((type) => [
    type,
    ...[...(type.properties ?? []), ...(type.methods ?? []), ...(type.members ?? [])].map((member) => ({
      ...member,
      name: `${type.name}.${member.name}`,
      needsDefault: type.datatype && member.optional,
    })),
  ]);
  expect(members.length).toBeGreaterThan(100);
  expect(
    members
      .filter(({ docs, needsDefault }) => !docs?.summary || (needsDefault && !docs.default))
      .map(({ name }) => name),
  ).toEqual([]);
});

test('the API reference has the doc comments of the compiled package', () => {
  const { docs } = JSON.parse(read('.jsii')).types['cdk8s-ha.PlacementOptions'];
  expect(read('API.md')).toContain(docs.summary);
});
