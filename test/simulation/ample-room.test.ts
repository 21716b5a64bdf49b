// With ample room, drains and losses move no pod. The results must be those of the run that moves them all.
import { checkLive, liveInputOf, placed, sized } from './dumps';
import { generateRoomyCluster } from './roomy-clusters';
import { analyze } from '../../src/analysis';
import { hasAmpleRoom } from '../../src/simulation/ample-room';
import { app, budget, container, deployment, HOST, statefulSet, zonedNodes } from '../rules/fixtures';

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
  expect(proven).toBeGreaterThan(SEEDS / 6);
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

describe('the proof fails where moving no pod would give a wrong result', () => {
  const nodes = zonedNodes({ a: 2, b: 2, c: 2 }, { cpu: '4' });
  const namesOf = (some) => some.map(({ metadata }) => metadata.name);
  const places = namesOf(nodes);
  const lopsided = zonedNodes({ a: 8, b: 1 }, { cpu: '4' });
  const onPort = { containers: [container({ cpu: '100m' }, { ports: [{ containerPort: 80, hostPort: 80 }] })] };
  const onTheseNodes = {
    affinity: {
      nodeAffinity: {
        requiredDuringSchedulingIgnoredDuringExecution: {
          nodeSelectorTerms: [{ matchExpressions: [{ key: HOST, operator: 'In', values: places }] }],
        },
      },
    },
  };
  const onDelete = (more = {}) => statefulSet(2, sized('100m', more), { updateStrategy: { type: 'OnDelete' } });
  const database = {
    apiVersion: 'postgresql.cnpg.io/v1',
    kind: 'Cluster',
    metadata: { name: 'db' },
    spec: { instances: 2 },
  };

  test.each(
    [
      ['what each node has left is too small', [nodes, placed(deployment(5, sized('2100m')), places.slice(1))]],
      ['most of the room is in one zone', [lopsided, placed(deployment(6, sized('1')), namesOf(lopsided).slice(3))]],
      ['every node has the host port taken', [nodes, placed(deployment(6, onPort), places)]],
      [
        'an upgrade replaces the nodes that the pods name',
        [nodes, placed(deployment(2, sized('100m', onTheseNodes)), places.slice(4))],
        [],
        { drain: { surge: 1 } },
      ],
      [
        'an old pod gives way to one that fits nowhere',
        [nodes, placed(onDelete(), places.slice(4)), budget({ selector: app('web'), maxUnavailable: 1 })],
        [onDelete({ nodeSelector: { pool: 'gone' } })],
      ],
      ['a primary hands over its role before it leaves', [nodes], [database], { start: 'fresh' }],
    ].map(([title, dump, manifests = [], more = {}]) => ({ title, dump, manifests, more })),
  )('$title', ({ dump, manifests, more }) => {
    const input = liveInputOf(dump, manifests, { settings: { seeds: [0, 1, 2] }, ...more });
    proof.mockClear().mockImplementation(realProof);
    const right = resultsOf(input);
    expect(proof).not.toHaveReturnedWith(true);
    proof.mockReturnValue(true);
    expect(resultsOf(input)).not.toEqual(right);
  });
});
