import { canBeSeen, faultBeforeAndAfter } from './fixes';
import { useControlPlane } from './index';
import { findingsWithFixes } from '../fixes/apply';
import { budget, container, deployment, zonedNodes } from '../rules/fixtures';
import { scenarios } from '../scenarios';

const plane = useControlPlane();
const full = {
  name: 'no room to drain into',
  nodes: zonedNodes({ a: 1, b: 1, c: 1 }),
  objects: [deployment(6, { containers: [container({ cpu: 8 })] }), budget()],
};
const chosen = [
  'anti-affinity-rollout',
  'environment-without-toleration',
  'one-replica-budget',
  'tainted-control-plane',
];

test.each([...scenarios.filter(({ name }) => chosen.includes(name)), full])(
  '$name: the fix ends the fault',
  async (input) => {
    const [finding] = findingsWithFixes(input.nodes, input.objects, {}, canBeSeen);
    expect(await faultBeforeAndAfter(plane(), input, finding)).toEqual({ before: true, after: false });
  },
);
