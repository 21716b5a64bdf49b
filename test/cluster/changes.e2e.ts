import { useControlPlane } from '.';
import { generateChange } from './changes/generate';
import { judge } from './changes/judge';
import { record } from './changes/record';

const plane = useControlPlane({ wholeClusters: true });

// A few of the campaign's changes, whose outcome no race decides.
test('the verdict on a change is what applying it with pruning does', async () => {
  const recordings = await Promise.all([4, 7, 12, 24].map((seed) => record(plane(), generateChange(seed))));
  expect(recordings.map((recording) => [recording.title, judge(recording).verdict])).toEqual([
    ['a workload removed', 'rightly red'],
    ['a budget renamed', 'rightly green'],
    ["a Deployment's selector", 'rightly red'],
    ['a PriorityClass', 'rightly red'],
  ]);
});
