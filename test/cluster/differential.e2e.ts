import { useControlPlane } from '.';
import { scenarios } from '../scenarios';
import { disagrees } from './differential/agreement';
import { compare } from './differential/compare';
import { agrees, compareDecisions } from './differential/decisions';
import { generateCase } from './differential/generate';
import { mapSome, varyPace } from './differential/run';
import { observe } from './harness/observe';

const plane = useControlPlane();

test('the scheduler picks a node that the model scores best', async () => {
  const decisions = (await mapSome([1, 2, 3, 4, 5, 6], 1, (seed) => compareDecisions(plane(), seed))).flat();
  expect(decisions.filter(({ best }) => best.length === 1).length).toBeGreaterThan(decisions.length / 3);
  expect(decisions.filter((each) => !agrees(each))).toEqual([]);
});

test('the harness reproduces every recorded scenario', async () => {
  const seen = await Promise.all(
    scenarios.map(async ({ name, nodes, objects }) => [name, (await observe(plane(), nodes, objects)).web]),
  );
  expect(Object.fromEntries(seen)).toMatchObject(
    Object.fromEntries(scenarios.map(({ name, observed }) => [name, observed])),
  );
});

test('the check and the control plane agree on generated cases', async () => {
  varyPace(plane());
  const compared = await mapSome([1, 2, 3, 4, 5, 6], 6, async (seed) => {
    const input = generateCase(seed);
    return { seed, ...compare(input, plane().version, await observe(plane(), input.nodes, input.objects)) };
  });
  expect(compared.filter(({ agreement }) => disagrees(agreement))).toEqual([]);
});
