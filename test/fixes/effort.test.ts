// The limit on the search's effort, in counts of what it runs.
import { applyFix, findingsWithFixes } from './apply';
import * as analysis from '../../src/analysis/index';
import { app, budget, check, container, deployment, soft, spread, ZONE, zonedNodes } from '../rules/fixtures';

jest.mock('../../src/analysis/index', () => {
  const actual = jest.requireActual('../../src/analysis/index');
  return { ...actual, analyze: jest.fn(actual.analyze) };
});
const inputs = () => jest.mocked(analysis.analyze).mock.calls.map(([input]) => input);
const isError = ({ severity }) => severity === 'error';

beforeEach(() => void jest.mocked(analysis.analyze).mockClear());

test('no check is started with hundreds of nodes for a huge Deployment on three', () => {
  const [finding] = findingsWithFixes(zonedNodes({ a: 1, b: 1, c: 1 }), [deployment(50_000)], {}, isError);
  expect(finding.remedy).toMatch(/^Add nodes.*reached its limit/);
  expect(inputs().map(({ nodes }) => nodes.length)).toEqual([3]);
});

test('a large Deployment on three nodes gets its nodes within the limit', () => {
  const [{ fix }] = findingsWithFixes(zonedNodes({ a: 1, b: 1, c: 1 }), [deployment(1000)], {}, isError);
  // A node takes 110 pods.
  expect(fix.addNodes.reduce((sum, { count }) => sum + count, 0)).toBe(7);
}, 120_000);

test('on a full cluster, nodes that are proven for one finding serve the others once the limit is reached', () => {
  const nodes = zonedNodes({ a: 4, b: 4, c: 4 });
  const objects = Array.from({ length: 20 }, (_, index) => `web-${index}`).flatMap((name) => [
    deployment(
      6,
      { containers: [container({ cpu: 2 })], ...spread(soft(ZONE, { labelSelector: app(name) })) },
      { name },
    ),
    budget({ selector: app(name), maxUnavailable: 1 }, name),
  ]);
  const errors = findingsWithFixes(nodes, objects, {}, ({ rule }) => rule === 'pods-pending');
  const proofs = inputs().filter(({ settings }) => settings !== undefined && settings.seeds === undefined);
  expect(proofs.length).toBeLessThanOrEqual(14);
  expect(errors.length).toBeGreaterThan(1);
  expect(errors.filter(({ fix }) => fix === undefined)).toEqual([]);

  const fixed = applyFix({ nodes, objects }, errors.at(-1).fix);
  expect(check(fixed.nodes, fixed.objects).rules).not.toContain('pods-pending');
}, 120_000);
