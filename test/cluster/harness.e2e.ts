import { useControlPlane } from '.';
import { observe } from './harness/observe';
import { scenarios } from '../scenarios';

const plane = useControlPlane();

test('the harness reproduces every recorded scenario', async () => {
  const seen = await Promise.all(scenarios.map(async ({ name, nodes, objects }) => [name, (await observe(plane(), nodes, objects)).web]));
  expect(Object.fromEntries(seen)).toMatchObject(Object.fromEntries(scenarios.map(({ name, observed }) => [name, observed])));
});
