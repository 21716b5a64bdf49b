// Times `cdk8s-ha check`, with every drill, as a whole process: beside a real control plane, against its own size, and beside mere parsing.
import * as fs from 'node:fs';
import * as os from 'node:os';
import * as path from 'node:path';
import { dump } from 'js-yaml';
import { benchNodes, benchPods, benchWorkloads, REPLICAS } from './check-inputs';
import { type Cost, measure, printTable } from './measure';
import { collectionUrl, ControlPlane, until } from '../test/cluster';

const CLI = path.join(__dirname, '../lib/check/cli.js');
const PARSE_ONLY = path.join(__dirname, 'parse-only.cjs');
const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'cdk8s-ha-bench-'));

function write(name: string, text: string): string {
  const file = path.join(folder, name);
  fs.writeFileSync(file, text);
  return file;
}

/** As `kubectl get -o json` or `-o yaml` prints it. */
function writeList(name: string, items: readonly object[]): string {
  const list = { apiVersion: 'v1', items, kind: 'List' };
  return write(
    name,
    name.endsWith('.json') ? JSON.stringify(list, undefined, 4) : dump(list, { noRefs: true, noArrayIndent: true }),
  );
}

function files(nodes: number, workloads: number, format: string, pods = 0): string[] {
  return [
    write(
      `app-${workloads}.yaml`,
      benchWorkloads(workloads)
        .map((object) => dump(object, { noRefs: true }))
        .join('---\n'),
    ),
    writeList(`nodes-${nodes}.${format}`, benchNodes(nodes)),
    ...(pods > 0 ? [writeList(`pods.${format}`, benchPods(pods, nodes))] : []),
  ];
}

function checkCommand([app, nodes, pods]: readonly string[]): string[] {
  return [CLI, 'check', app, '--nodes', nodes, ...(pods ? ['--pods', pods] : []), '--format', 'json'];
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

const seconds = ({ wallSeconds }: Cost): string => wallSeconds.toFixed(2);
const megabytes = ({ peakMegabytes }: Cost): string => peakMegabytes.toFixed(0);
const ratio = (a: number, b: number): string => (a / b).toFixed(a < b ? 3 : 1);

async function main(): Promise<void> {
  const sizes = [
    [500, 100],
    [500, 1000],
    [5000, 100],
  ];
  const costs = measure(sizes.map(([nodes, workloads]) => checkCommand(files(nodes, workloads, 'yaml'))));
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
    ['Nodes', 'Workloads', 'Seconds', 'Ratio', 'Peak MB', 'Ratio'],
    costs.map((cost, i) => [
      ...sizes[i],
      seconds(cost),
      ratio(cost.wallSeconds, base.wallSeconds),
      megabytes(cost),
      ratio(cost.peakMegabytes, base.peakMegabytes),
    ]),
  );
  console.log();
  printTable(
    ['5,000 nodes, 1,000 workloads, 100,000 pods', 'Parsing, seconds', 'Check, seconds', 'Ratio', 'Check, peak MB'],
    ['yaml', 'json'].map((format) => {
      const input = files(5000, 1000, format, 100_000);
      const [parsing, checking] = measure([[PARSE_ONLY, ...input], checkCommand(input)]);
      const size = input.reduce((sum, file) => sum + fs.statSync(file).size, 0) / 2 ** 20;
      return [
        `Dumps as ${format.toUpperCase()}, ${size.toFixed(0)} MB`,
        seconds(parsing),
        seconds(checking),
        ratio(checking.wallSeconds, parsing.wallSeconds),
        megabytes(checking),
      ];
    }),
  );
}

void main().finally(() => fs.rmSync(folder, { recursive: true }));
