// Times `cdk8s-ha check` on a cluster that pools must build, with limits that are ten times apart and never reached.
import * as fs from 'node:fs';
import * as os from 'node:os';
import * as path from 'node:path';
import { benchNodes, benchWorkloads } from './check-inputs';
import { measure, printTable } from './measure';

const CLI = path.join(__dirname, '../lib/check/cli.js');
const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'cdk8s-ha-bench-'));

function write(name: string, content: object): string {
  const file = path.join(folder, `${name}.json`);
  fs.writeFileSync(file, JSON.stringify(content));
  return file;
}

const list = (items: object[]): object => ({ apiVersion: 'v1', kind: 'List', items });

const POOLS: Record<string, (limit: number) => object> = {
  maxNodes: (maxNodes) => [{ name: 'work', zones: ['a', 'b', 'c'], cpu: '8', memory: '32Gi', maxNodes }],
  'limits.nodes of a NodePool': (nodes) => ({
    apiVersion: 'karpenter.sh/v1',
    kind: 'NodePool',
    metadata: { name: 'work' },
    spec: { limits: { nodes }, template: { spec: { requirements: [] } } },
  }),
};

const app = write('app', list(benchWorkloads(100)));
const nodes = write('nodes', list(benchNodes(3)));
const rows = Object.entries(POOLS).map(([setting, pool]) => {
  const [low, high] = measure(
    [500, 5000].map((limit) => {
      const pools = write(`pools-${limit}`, pool(limit));
      return [CLI, 'check', app, '--nodes', nodes, '--node-pools', pools, '--fail-on', 'never', '--no-fixes'];
    }),
  );
  return [
    setting,
    low.cpuSeconds.toFixed(2),
    high.cpuSeconds.toFixed(2),
    (high.cpuSeconds / low.cpuSeconds).toFixed(1),
  ];
});
printTable(['100 workloads on 3 nodes and a pool', 'At 500, CPU seconds', 'At 5,000', 'Ratio'], rows);
fs.rmSync(folder, { recursive: true });
