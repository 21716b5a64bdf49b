// How the command's cost grows: with ten times an input that could make it grow faster, and with the search for fixes.
import { CLI, listOf, megabytes, ratio, seconds, writeDocuments, writeList } from './check-files';
import { benchCluster, benchNodes, benchWorkloads, underOneBudget, withTenFindings } from './check-inputs';
import { measure, printTable } from './measure';

interface Case {
  readonly name: string;
  readonly size: number;
  readonly runs?: number;
  args(size: number): string[];
}

const nodesFile = (count: number): string => writeList(`nodes-${count}.yaml`, benchNodes(count));

const CASES: readonly Case[] = [
  {
    name: 'Nodes in an audit, with 20 pods each',
    size: 500,
    runs: 2,
    args: (size) => ['audit', writeList(`cluster-${size}.json`, benchCluster(size))],
  },
  {
    name: 'Workloads under one budget, on 500 nodes',
    size: 500,
    args: (size) => ['check', writeDocuments(`budget-${size}.yaml`, underOneBudget(size)), '--nodes', nodesFile(500)],
  },
  {
    name: 'Deployments in a List inside a List',
    size: 100,
    args: (size) => ['check', writeList(`nested-${size}.yaml`, [listOf(benchWorkloads(size))])],
  },
];

printTable(
  ['Of', 'Size', 'Seconds', 'Ten times that, seconds', 'Ratio', 'Peak MB'],
  CASES.map(({ name, size, runs, args }) => {
    const commands = [size, 10 * size].map((each) => [CLI, ...args(each), '--format', 'json']);
    const [small, large] = measure(commands, { runs });
    return [name, size, seconds(small), seconds(large), ratio(large.wallSeconds, small.wallSeconds), megabytes(large)];
  }),
);
console.log();
printTable(
  ['Ten findings among', 'Seconds with --no-fixes', 'Seconds with fixes', 'Ratio'],
  [
    [12, 10],
    [500, 100],
  ].map(([nodes, workloads]) => {
    const manifests = writeDocuments(`failing-${workloads}.yaml`, withTenFindings(workloads));
    const command = [CLI, 'check', manifests, '--nodes', nodesFile(nodes), '--format', 'json'];
    const [without, withFixes] = measure([[...command, '--no-fixes'], command], { exitCodes: [1] });
    return [
      `${workloads} workloads on ${nodes} nodes`,
      seconds(without),
      seconds(withFixes),
      ratio(withFixes.wallSeconds, without.wallSeconds),
    ];
  }),
);
