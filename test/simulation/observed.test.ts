// Holds the model to what real control planes did, without starting one.
import * as fs from 'node:fs';
import * as path from 'node:path';
import { analyze } from '../../src/analysis';
import { compareOutcomes } from '../cluster/differential/agreement';
import { compare, isTight } from '../cluster/differential/compare';
import { generateCase } from '../cluster/differential/generate';
import { shrink } from '../cluster/differential/shrink';
import { check, deployment, HOST, inputOf, soft, spread, ZONE, zonedNodes } from '../rules/fixtures';

const read = (...names) => JSON.parse(fs.readFileSync(path.join(__dirname, ...names), 'utf8'));

test.each(fs.readdirSync(path.join(__dirname, 'observed')))('the small case %s comes out as observed', (name) => {
  const { version, observed, ...input } = read('observed', name);
  expect(compare(input, version, observed)).toEqual({ agreement: 'same', fields: [] });
});

// A change to the generator makes these other cases. Record them again from .campaign/.
// The plane got the workloads in one sequence and the check tries others too, so some are better there by a tie.
test.each<any>(read('observed-seeds.json'))(
  'generated case $seed agrees with Kubernetes $version',
  ({ seed, version, agreement, observed }) => {
    expect(compare(generateCase(seed), version, observed).agreement).toBe(agreement);
  },
);

test('the comparison tells a false green from a false alarm', () => {
  const input = { nodes: zonedNodes({ a: 1 }, { pods: '2' }), objects: [deployment(3)] };
  const agreement = (running) => compare(input, '1.34', { web: { replicas: 3, running } }).agreement;
  expect([1, 2, 3].map(agreement)).toEqual(['false green', 'same', 'false alarm']);
});

test('a field that the report lacks is a false green, unless it reports the deploy as short', () => {
  const stuck = { web: { running: 3, rollout: 'stuck' } };
  const agreement = (reported) => compareOutcomes(stuck, () => reported).agreement;
  expect(compareOutcomes(stuck, () => ({ web: { replicas: 3, running: 3 } }))).toEqual({
    agreement: 'false green',
    fields: ['web rollout: real 0, reported nothing'],
  });
  expect(agreement({})).toBe('false green');
  expect(agreement({ web: { replicas: 4, running: 3 } })).toBe('same');
});

test('a failing case is shrunk to what it needs', async () => {
  const stuck = async ({ nodes, objects }) => check(nodes, objects).rules.includes('rollout-stuck');
  let seed = 0;
  while (!isTight(generateCase(++seed)) || !(await stuck(generateCase(seed))));
  const small = await shrink(generateCase(seed), stuck);
  expect(await stuck(small)).toBe(true);
  expect(JSON.stringify(small).length).toBeLessThan(JSON.stringify(generateCase(seed)).length * 0.75);
});

test('the same input gives the same report, also where ties decide', () => {
  const report = () =>
    JSON.stringify(
      analyze(inputOf(zonedNodes({ a: 3, b: 3 }), [deployment(3, spread(soft(ZONE), soft(HOST)))])).workloads,
    );
  expect(report()).toBe(report());
});
