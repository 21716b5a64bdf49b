import { check } from '../rules/fixtures';
import { scenarios } from '../scenarios';

test.each(scenarios)('$name comes out as on a real control plane', ({ nodes, objects, observed }) => {
  const { web } = check(nodes, objects);
  expect(web).toMatchObject(observed);
  expect('drain' in web).toBe('drain' in observed);
});
