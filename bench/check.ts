// Times `cdk8s-ha check`, with every drill, as a whole process: beside a real control plane, an earlier release, its
// own size, and mere parsing.
import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import * as path from 'node:path';
import { CLI, folder, megabytes, ratio, seconds, writeDocuments, writeList } from './check-files';
import { benchNodes, benchPods, benchWorkloads, REPLICAS } from './check-inputs';
import { measure, printTable } from './measure';
import { collectionUrl, ControlPlane, until } from '../test/cluster';

const ROOT = path.join(__dirname, '..');
const PARSE_ONLY = path.join(__dirname, 'parse-only.cjs');

/** A commit or tag. By default it is that of the first release. */
const EARLIER = process.env.BENCH_EARLIER ?? 'a55e6a6';

function files(nodes: number, workloads: number, format: string, pods = 0): string[] {
  return [
    writeDocuments(`app-${workloads}.yaml`, benchWorkloads(workloads)),
    writeList(`nodes-${nodes}.${format}`, benchNodes(nodes)),
    ...(pods > 0 ? [writeList(`pods.${format}`, benchPods(pods, nodes))] : []),
  ];
}

/** Compiles the earlier release's command, on today's dependencies. */
function earlierCli(): string {
  const cwd = path.join(folder, 'earlier');
  fs.mkdirSync(cwd);
  const archive = [
    'archive',
    '--output',
    path.join(cwd, 'source.tar'),
    EARLIER,
    'src',
    'package.json',
    'tsconfig.json',
  ];
  execFileSync('git', archive, { cwd: ROOT });
  execFileSync('tar', ['-xf', 'source.tar'], { cwd });
  fs.symlinkSync(path.join(ROOT, 'node_modules'), path.join(cwd, 'node_modules'));
  execFileSync(process.execPath, [require.resolve('typescript/bin/tsc'), '--noCheck'], { cwd });
  return path.join(cwd, 'lib/check/cli.js');
}

function checkCommand([app, nodes, pods]: readonly string[], cli = CLI): string[] {
  return [cli, 'check', app, '--nodes', nodes, ...(pods ? ['--pods', pods] : []), '--format', 'json'];
}

/** Seconds from the first Deployment's creation until all pods are bound. No kubelet runs, and rate limits are lifted. */
async function realBinding(nodes: number, workloads: number): Promise<number> {
  const plane = await ControlPlane.start();
  try {
    plane.kubelet.paused = true;
    const create = (object: object): Promise<unknown> => plane.api.must('POST', collectionUrl(object), object);
    for (const node of benchNodes(nodes)) await create(node);
    await plane.schedulerCaughtUp();
    const start = performance.now();
    await Promise.all(
      benchWorkloads(workloads)
        .filter((object) => 'kind' in object && object.kind === 'Deployment')
        .map(create),
    );
    await until(
      'every pod to be bound',
      () => plane.mirror.list('Pod', ['default']).filter((pod) => pod.spec.nodeName).length === workloads * REPLICAS,
    );
    return (performance.now() - start) / 1000;
  } finally {
    plane.stop();
  }
}

async function main(): Promise<void> {
  const sizes = [
    [500, 100],
    [500, 1000],
    [5000, 100],
  ];
  const inputs = sizes.map(([nodes, workloads]) => files(nodes, workloads, 'yaml'));
  const earlier = earlierCli();
  const all = measure([CLI, earlier].flatMap((cli) => inputs.map((input) => checkCommand(input, cli))));
  const [costs, earlierCosts] = [all.slice(0, sizes.length), all.slice(sizes.length)];
  const [base] = costs;
  const real = Math.min(await realBinding(500, 100), await realBinding(500, 100));
  printTable(
    ['500 nodes, 100 workloads', 'Seconds', 'Ratio'],
    [
      ['Real control plane, binding only', real.toFixed(2), 1],
      ['Check, all drills', seconds(base), ratio(base.wallSeconds, real)],
    ],
  );
  console.log();
  printTable(
    ['Nodes', 'Workloads', 'Seconds', 'Ratio', 'Peak MB', 'Ratio', `Seconds at ${EARLIER}`, 'Ratio to that'],
    costs.map((cost, i) => [
      ...sizes[i],
      seconds(cost),
      ratio(cost.wallSeconds, base.wallSeconds),
      megabytes(cost),
      ratio(cost.peakMegabytes, base.peakMegabytes),
      seconds(earlierCosts[i]),
      ratio(cost.wallSeconds, earlierCosts[i].wallSeconds),
    ]),
  );
  console.log();
  printTable(
    [
      '5,000 nodes, 1,000 workloads, 100,000 pods',
      'Parsing, seconds',
      'Check, seconds',
      'Ratio',
      'Check, peak MB',
      `Seconds at ${EARLIER}`,
    ],
    ['yaml', 'json'].map((format) => {
      const input = files(5000, 1000, format, 100_000);
      const commands = [[PARSE_ONLY, ...input], checkCommand(input), checkCommand(input, earlier)];
      const [parsing, checking, checkingEarlier] = measure(commands, { runs: 2 });
      const size = input.reduce((sum, file) => sum + fs.statSync(file).size, 0) / 2 ** 20;
      return [
        `Dumps as ${format.toUpperCase()}, ${size.toFixed(0)} MB`,
        seconds(parsing),
        seconds(checking),
        ratio(checking.wallSeconds, parsing.wallSeconds),
        megabytes(checking),
        seconds(checkingEarlier),
      ];
    }),
  );
}

void main();
