// Past 100 nodes the scheduler scores a sample, which can miss the small zones.
import { objectUrl, Stage, useControlPlane, zonedNodes } from '.';
import { analyze } from '../../src/analysis';
import { orderOf } from '../../src/simulation/order';
import { check, deployment, hard, inputOf, soft, spread, ZONE } from '../rules/fixtures';

const lopsided = zonedNodes({ a: 294, b: 2, c: 2, d: 2 });
const twenty = (constraint) => [deployment(20, spread(constraint))];

/** The pods that the model puts in zone a, at worst under these orders or the usual ones. */
function modelled(seeds?: number[]) {
  const [{ start }] = analyze(inputOf(lopsided, twenty(soft(ZONE)), { settings: { seeds } })).context.results.values();
  return start.nodes.filter(({ zone }) => zone === 'a').length;
}

describe('with one worker, each sample starts exactly where the last one ended', () => {
  const plane = useControlPlane({ schedulerWorkers: 1 });

  // It comes first, as it needs the scheduler at the start of its list.
  test('other pods in between put a whole workload in the large zone, as the check warns', () => {
    const nodes = zonedNodes({ a: 200, b: 20 });
    expect(check(nodes, [deployment(3, spread(soft(ZONE)))]).rules).toContain('single-zone');
    return Stage.run(
      plane(),
      nodes,
      [deployment(0, {}, { name: 'other' }), deployment(0, spread(soft(ZONE)))],
      async (stage) => {
        for (const replicas of [1, 2, 3]) {
          for (const workload of stage.workloads) {
            await stage.write('PATCH', objectUrl(workload), { spec: { replicas } });
            await stage.settle();
          }
        }
        expect(stage.countBy(ZONE, stage.workloads[1])).toEqual({ a: 3 });
      },
    );
  });

  test('alone, a workload lands as under the orders of an idle scheduler', () => {
    const idle = Array.from({ length: 60 }, (_, seed) => seed).filter((seed) => !orderOf(seed).busy);
    const outcomes = new Set(idle.map((seed) => modelled([seed])));
    expect(outcomes).toEqual(new Set([10, 11]));
    return Stage.run(plane(), lopsided, twenty(soft(ZONE)), (stage) =>
      expect(outcomes).toContain(stage.countBy(ZONE).a),
    );
  });
});

describe('with the default workers, which race each other', () => {
  const plane = useControlPlane();

  test('the large zone gets more than its share, and no more than reported', () => {
    const reported = modelled();
    return Stage.run(plane(), lopsided, twenty(soft(ZONE)), (stage) => {
      expect(stage.countBy(ZONE).a).toBeGreaterThan(5);
      expect(stage.countBy(ZONE).a).toBeLessThanOrEqual(reported);
    });
  });

  test('a hard constraint gives each zone its share', () =>
    Stage.run(plane(), lopsided, twenty(hard(ZONE)), (stage) =>
      expect(stage.countBy(ZONE)).toEqual({ a: 5, b: 5, c: 5, d: 5 }),
    ));
});
