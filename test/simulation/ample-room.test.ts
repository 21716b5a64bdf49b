// With ample room, drains and losses move no pod. The results must be those of the run that moves them all.
import { checkLive, placed, sized } from './dumps';
import { generateRoomyCluster } from './roomy-clusters';
import { analyze } from '../../src/analysis';
import { hasAmpleRoom } from '../../src/simulation/ample-room';
import { deployment, zonedNodes } from '../rules/fixtures';

/** `AMPLE_ROOM_ROUNDS=20` tries twenty times the seeds. */
const SEEDS = 600 * Number(process.env.AMPLE_ROOM_ROUNDS ?? 1);

jest.mock('../../src/simulation/ample-room');
const proof = jest.mocked(hasAmpleRoom);
const realProof = jest.requireActual('../../src/simulation/ample-room').hasAmpleRoom;

/** The report, and all that the drills have recorded of every workload, the cluster's other ones too. */
function resultsOf(input) {
  const { workloads, daemonSets, findings, notes, nodesAdded, context } = analyze(input);
  const recorded = [...context.results].map(([{ subject }, results]) => [subject.id, results]);
  const text = JSON.stringify(recorded, (key, value) => {
    if (value instanceof Map) return [...value].map(([name, each]) => [name.name ?? name, each]).sort();
    return key === 'budgets' || key === 'victims' ? value.map(({ subject }) => subject.id) : value;
  });
  return { workloads, daemonSets, findings, notes, nodesAdded, recorded: JSON.parse(text) };
}

test('generated clusters give the same results with the proof as without', () => {
  let proven = 0;
  for (let seed = 1; seed <= SEEDS; seed++) {
    const input = generateRoomyCluster(seed);
    proof.mockClear().mockImplementation(realProof);
    const shortened = resultsOf(input);
    if (!proof.mock.results.some(({ value }) => value)) continue;
    proven++;
    proof.mockReturnValue(false);
    expect({ seed, ...shortened }).toEqual({ seed, ...resultsOf(input) });
  }
  expect(proven).toBeGreaterThan(SEEDS / 5);
  expect(proven).toBeLessThan(SEEDS / 2);
});

test.each([
  ['1', true, 6],
  ['3', false, 4],
])('six pods of %s CPUs on six nodes of 4: the proof is %s, and %s come back from a lost zone', (cpu, holds, back) => {
  const nodes = zonedNodes({ a: 2, b: 2, c: 2 }, { cpu: '4' });
  const places = nodes.map(({ metadata }) => metadata.name);
  proof.mockClear().mockImplementation(realProof);
  const { web } = checkLive([nodes, placed(deployment(6, sized(cpu)), places)]);
  expect(proof).toHaveLastReturnedWith(holds);
  expect(web.recovered).toEqual({ a: back, b: back, c: back });
});
