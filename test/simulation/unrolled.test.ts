// A changed template that no controller rolls out is tried by no drill, and the report must say so.
import { checkLive, liveInputOf, placed, sized, small } from './dumps';
import { inventoryOf } from '../../src/inventory';
import { deployment, statefulSet } from '../rules/fixtures';

const nodes = small({ a: 1, b: 1 });
const nowhere = { nodeSelector: { pool: 'gone' } };
const dumpOf = (workload) => [nodes, placed(workload, ['a1', 'b1'])];
const uncheckedAfter = (before, after, more = {}) => inventoryOf(liveInputOf(dumpOf(before), [after], more)).unchecked;

describe.each([
  ['OnDelete', statefulSet, { updateStrategy: { type: 'OnDelete' } }],
  ['a partition', statefulSet, { updateStrategy: { rollingUpdate: { partition: 1 } } }],
  ['a pause', deployment, { paused: true }],
])('under %s', (_, make, strategy) => {
  const before = make(2, sized('1'), strategy);

  test.each([
    ['nodes', sized('1', nowhere)],
    ['requests', sized('3')],
  ])('a change of the %s is listed as unchecked, and --fresh finds its fault', (__, pod) => {
    const after = make(2, pod, strategy);
    expect(uncheckedAfter(before, after)).toEqual([
      { what: `${after.kind}/default/web`, reason: expect.stringMatching(/differs from 2 live pods.*--fresh/) },
    ]);
    expect(uncheckedAfter(before, after, { start: 'fresh' })).toEqual([]);
    expect(checkLive(dumpOf(before), [after], { start: 'fresh' }).rules).toContain('pods-pending');
  });

  test('a new image with a new version label is not listed', () => {
    const after = structuredClone(before);
    after.spec.template.metadata.labels = { ...after.spec.template.metadata.labels, version: '2' };
    after.spec.template.spec.containers[0].image = 'example.org/web:2';
    expect(uncheckedAfter(before, after)).toEqual([]);
  });
});

test('a change that is rolled is judged instead', () => {
  const [before, after] = [statefulSet(2), statefulSet(2, nowhere)];
  expect(uncheckedAfter(before, after)).toEqual([]);
  expect(checkLive(dumpOf(before), [after]).rules).toContain('rollout-stuck');
});
