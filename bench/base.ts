// Times `cdk8s-ha check` with --base beside an audit of the same cluster, as whole processes.
import { type Args, CLI, documents, list, memoryRatio, ratio, seconds, timeRatio, written } from './check-files';
import { asLive, benchCluster, benchNodes, lifelikeCluster, REPLICAS, times, workload } from './check-inputs';
import { measure, printTable } from './measure';
import { node } from '../test/cluster/harness/nodes';
import { container } from '../test/rules/fixtures';

interface Change {
  readonly cluster: object[];
  readonly base: object[];
  readonly manifests: object[];
  readonly flags?: string[];
}

/** A repository of workloads that all run, of which the first asks for more CPU and the last is removed. */
function inRepository(nodes: number, count: number): Change {
  const all = times(count, (i) => workload(i, REPLICAS));
  const live = all.flatMap((each, i) => asLive(each, 'default', (pod) => `node-${(i * 7 + pod * 13) % nodes}`));
  const larger = workload(0, REPLICAS, { containers: [container({ cpu: '300m' })] });
  return {
    cluster: [...benchNodes(nodes), ...live],
    base: all.flat(),
    manifests: [larger, ...all.slice(1, -1)].flat(),
  };
}

function amongOthers(cluster: object[]): Change {
  return { ...inRepository(1, 2), cluster };
}

/** Chance decides which pods come back after a zone's loss, so differences need further orders. */
function besideFullPool(isInRepository: boolean): Change {
  const taint = { key: 'pool', effect: 'NoSchedule' };
  const inPool = { containers: [container()], nodeSelector: { pool: 'full' }, tolerations: [taint] };
  const pool = times(12, (i) =>
    node(`pool-${i}`, { zone: 'abc'[i % 3], cpu: '10', labels: { pool: 'full' }, taints: [taint] }),
  );
  const crowd = times(100, (i) => workload(100 + i, 10, inPool));
  const live = crowd.flatMap((each, i) => asLive(each, 'default', (pod) => `pool-${(i * 10 + pod) % 12}`));
  const ofPool = isInRepository ? crowd.flat() : [];
  const { cluster, base, manifests } = inRepository(6, 2);
  return { cluster: [...cluster, ...pool, ...live], base: [...base, ...ofPool], manifests: [...manifests, ...ofPool] };
}

const CHANGES: Record<string, () => Change> = {
  '3 workloads on 6 nodes': () => inRepository(6, 3),
  '100 workloads on 500 nodes': () => inRepository(500, 100),
  '2 workloads among 4,000 pods on 200 nodes': () => amongOthers(benchCluster(200)),
  '2 workloads among 20,000 pods on 1,000 nodes': () => amongOthers(benchCluster(1000)),
  // Its audit has errors, and the search for their fixes would flatter the gate.
  'The same, like a real one, with --no-fixes': () => ({
    ...amongOthers(lifelikeCluster(1000)),
    flags: ['--no-fixes'],
  }),
  '2 workloads beside a pool too full to lose a zone': () => besideFullPool(false),
  "The same, with that pool's 100 workloads among the manifests": () => besideFullPool(true),
};

const rows = Object.entries(CHANGES).map(([title, make]) => {
  const { cluster, base, manifests, flags = [] } = make();
  const dump = list('cluster.json', cluster);
  const check: Args = [CLI, 'check', documents('app.yaml', manifests), '--cluster', dump];
  const commands: Args[] = [[CLI, 'audit', dump], check, [...check, '--base', documents('base.yaml', base)]];
  const [audit, without, gate] = measure(
    commands.map((args) => [...written(args), ...flags]),
    { exitCodes: [0, 1] },
  );
  return [
    title,
    seconds(audit),
    seconds(without),
    seconds(gate),
    timeRatio(gate, audit),
    ratio(gate.cpuSeconds, audit.cpuSeconds),
    memoryRatio(gate, audit),
  ];
});
printTable(
  [
    'A change to',
    'Seconds of an audit',
    'Of a check',
    'With --base',
    'Ratio to the audit',
    'Of CPU time',
    'Of peak memory',
  ],
  rows,
);
