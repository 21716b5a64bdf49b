// Times `cdk8s-ha check` on a cluster that pools must build, with limits that are ten times apart and never reached.
import { CLI, documents, ratio, written } from './check-files';
import { benchNodes, benchWorkloads } from './check-inputs';
import { install } from './check-shapes';
import { measure, printTable } from './measure';

const POOLS: Record<string, (limit: number) => object> = {
  maxNodes: (maxNodes) => [{ name: 'work', zones: ['a', 'b', 'c'], cpu: '8', memory: '32Gi', maxNodes }],
  'limits.nodes of a NodePool': (nodes) => ({
    apiVersion: 'karpenter.sh/v1',
    kind: 'NodePool',
    metadata: { name: 'work' },
    spec: { limits: { nodes }, template: { spec: { requirements: [] } } },
  }),
};

const check = written(install(benchWorkloads(100), benchNodes(3)));
const rows = Object.entries(POOLS).map(([setting, pool]) => {
  const [low, high] = measure(
    [500, 5000].map((limit) => {
      const pools = documents('pools.yaml', [pool(limit)]);
      return written([CLI, ...check, '--node-pools', pools, '--fail-on', 'never', '--no-fixes']);
    }),
  );
  return [setting, low.cpuSeconds.toFixed(2), high.cpuSeconds.toFixed(2), ratio(high.cpuSeconds, low.cpuSeconds)];
});
printTable(['100 workloads on 3 nodes and a pool', 'At 500, CPU seconds', 'At 5,000', 'Ratio'], rows);
