import * as fc from 'fast-check';
import { dump } from 'js-yaml';
import { deployment, file, list, node, SECRET } from './fixtures';
import { nodePool, wholeCluster } from './whole-cluster';
import { DUMPED_KINDS } from '../../src/manifests/shapes/cluster';
import { reportOf, run } from '../check/command';

const settings = (numRuns: number) => ({ seed: 1, numRuns });

/** The ways in which one List is saved. */
const saved = (value) =>
  fc
    .record({
      style: fc.constantFrom('kubectl', 'indented', 'wide', 'flow', 'json', 'documents'),
      sortKeys: fc.boolean(),
      crlf: fc.boolean(),
      bom: fc.boolean(),
    })
    .map(({ style, sortKeys, crlf, bom }) => {
      const options = { sortKeys, noRefs: true, noArrayIndent: style === 'kubectl', indent: style === 'wide' ? 4 : 2 };
      const documents = style === 'documents' ? (value.items ?? [value]) : [value];
      const text =
        style === 'json'
          ? JSON.stringify(value, undefined, 4)
          : documents.map((each) => dump(each, { ...options, flowLevel: style === 'flow' ? 3 : -1 })).join('---\n');
      return file((bom ? '\uFEFF' : '') + (crlf ? text.replaceAll('\n', '\r\n') : text));
    });

function pathsIn(value): string[][] {
  if (typeof value !== 'object') return [];
  return Object.entries(value).flatMap(([key, child]) => [[key], ...pathsIn(child).map((path) => [key, ...path])]);
}

/** A copy with one value, anywhere in it, left out or replaced by something odd. */
const damaged = (value) =>
  fc
    .tuple(
      fc.noBias(fc.constantFrom(...pathsIn(value))),
      fc.constantFrom<unknown>(
        undefined,
        null,
        '',
        'x',
        '__proto__',
        0,
        -1,
        1.5,
        1e21,
        true,
        [],
        [null],
        [[]],
        {},
        { a: {} },
      ),
    )
    .map(([path, odd]) => {
      const copy = JSON.parse(JSON.stringify(value));
      path.slice(0, -1).reduce((parent, key) => parent[key], copy)[path.at(-1)] = odd;
      return { path: path.join('.'), odd, text: JSON.stringify(copy, undefined, 1) };
    });

function expectReportOrCause(args: string[], source: string): void {
  const { code, out, err } = run([...args, source, '--no-fixes']);
  if (code === 2) expect(err).toContain(`error: ${source}`);
  expect(out + err).not.toMatch(new RegExp(`${SECRET}|undefined|NaN|\\[object`));
}

const cluster = file(list(wholeCluster));
const snapshot = run(['snapshot', cluster]).out;
const app = file(deployment('web', {}, { nodeSelector: { team: 'shop' } }));
const nodes = file(list([node('a1'), node('b1')]));
const baseline = reportOf('check', app, '--nodes', nodes);

describe('a dump', () => {
  test('keeps every kind that the check reads in its snapshot, and no secret', () => {
    expect(DUMPED_KINDS.filter(({ kind }) => !snapshot.includes(`\n  kind: ${kind}\n`))).toEqual([]);
    expect(snapshot).not.toContain(SECRET);
  });

  test('gives the results that its snapshot gives', () => {
    const gist = ({ workloads, findings }: any) => [workloads, findings.map(({ message }) => message)];
    expect(gist(reportOf('audit', file(snapshot), '--no-fixes'))).toEqual(
      gist(reportOf('audit', cluster, '--no-fixes')),
    );
  });

  test('has one snapshot, in whatever order and form it is saved', () => {
    const dumps = fc
      .shuffledSubarray(wholeCluster, { minLength: wholeCluster.length })
      .chain((items) => saved(list(items)));
    fc.assert(
      fc.property(dumps, (source) => void expect(run(['snapshot', source]).out).toBe(snapshot)),
      settings(40),
    );
  });

  test('with any value damaged gives a report, or an error with its place', () => {
    fc.assert(
      fc.property(damaged(list(wholeCluster)), ({ text }) => expectReportOrCause(['audit'], file(text))),
      settings(12),
    );
  });
});

describe.each([
  ['a NodePool', nodePool, ['check', app, '--nodes', nodes, '--node-pools']],
  ['a baseline', baseline, ['check', app, '--nodes', nodes, '--baseline']],
])('%s', (_name, value, args) => {
  test('gives one report, in whatever form it is saved', () => {
    const expected = reportOf(...args, file(value));
    expect(expected.workloads).toHaveLength(1);
    fc.assert(
      fc.property(saved(value), (source) => void expect(reportOf(...args, source)).toEqual(expected)),
      settings(10),
    );
  });

  test('with any value damaged gives a report, or an error with its place', () => {
    fc.assert(
      fc.property(damaged(value), ({ text }) => expectReportOrCause(args, file(text))),
      settings(30),
    );
  });
});
