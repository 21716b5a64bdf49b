// Drains and deletes the nodes that `--capacity` names on a real control plane, and then loses each zone.
//
//   npm run compile && npm run campaign:capacity -- [--from 1] [--to 30]
//
// While a zone is down, the deleted nodes of the other zones come back. They come back empty, so a workload that then
// gains a pod may not have missed them: the cluster is built again, and loses that zone with all its nodes.
import { execFile } from 'node:child_process';
import * as path from 'node:path';
import { parseArgs, promisify } from 'node:util';
import { Dice } from './differential/generate';
import { mapSome } from './differential/run';
import { ControlPlane } from './harness/control-plane';
import { build } from './whole/case';
import { Cluster, idOf } from './whole/cluster';
import { drainForGood, movable, nodesUp, podsOn, twinOf } from './whole/drills';
import { generateWholeCase } from './whole/generate';
import { loseLabelled } from './whole/losses';
import { prepare } from './whole/recordings';
import { objectId } from '../../src/kubernetes/objects';
import { ZONE_LABEL } from '../../src/kubernetes/well-known';
import type { AvailabilityReport } from '../../src/report/report';

const { values: options } = parseArgs({
  options: { from: { type: 'string', default: '1' }, to: { type: 'string', default: '30' } },
});

const CLI = path.join(__dirname, '../../lib/check/cli.js');
const CLUSTERS_AT_ONCE = 5;
const MOST_NODES = 10;
const isNode = ({ kind }) => kind === 'Node';
const zoneOf = ({ metadata }): string => metadata.labels[ZONE_LABEL];

/** The generated clusters are tight, so each of their nodes gets up to two twins from the start. */
function roomyHistory(seed: number) {
  const { history } = generateWholeCase(seed);
  const nodes = history.flatMap(({ apply = [] }) => apply.filter(isNode));
  if (nodes.length > MOST_NODES) return undefined;
  const dice = new Dice(seed);
  const twins = nodes.flatMap((node) =>
    Array.from({ length: dice.between(1, 2) }, (_, i) =>
      twinOf({ spec: {}, ...node }, `${node.metadata.name}-${i + 1}`),
    ),
  );
  return [{ apply: twins }, ...history];
}

const podsOf = (cluster: Cluster) =>
  new Map(movable(cluster).map((each) => [idOf(each), cluster.running(each).length]));

const fewerIn = (now: Map<string, number>, wanted: Map<string, number>, when: string): string[] =>
  [...wanted]
    .filter(([id, pods]) => now.get(id)! < pods)
    .map(([id, pods]) => `${id} has ${now.get(id)} of ${pods} pods ${when}`);

/** In a process of its own, so that this one goes on playing the other clusters' kubelets. */
async function audit(cluster: Cluster): Promise<AvailabilityReport> {
  const flags = ['--capacity', '--no-fixes', '--fail-on', 'never', '--format', 'json'];
  const running = promisify(execFile)(process.execPath, [CLI, 'audit', '-', ...flags], { maxBuffer: Infinity });
  running.child.stdin.end(JSON.stringify({ apiVersion: 'v1', kind: 'List', items: cluster.dump() }));
  return JSON.parse((await running).stdout);
}

/** The workloads that gained a pod as nodes came back, and the pods of each before that. */
interface Gain {
  readonly zone: string;
  readonly gainers: string[];
  readonly without: Map<string, number>;
}

async function tryOn(cluster: Cluster, seed: number) {
  const report = await audit(cluster);
  const { remove } = report.capacity;
  if (remove.length === 0) return undefined;
  const nodes = remove.map((name) => cluster.plane.mirror.get('Node', name));
  const before = podsOf(cluster);
  const harm = (await drainForGood(cluster, nodes)).map((pod) => `${idOf(pod)} was not evicted`);
  harm.push(...fewerIn(podsOf(cluster), before, 'after the drain'));

  const gains: Gain[] = [];
  const zones = new Dice(seed).shuffled(new Set(nodesUp(cluster).map(zoneOf)));
  for (const zone of zones) {
    await loseLabelled(cluster, ZONE_LABEL, zone, async () => {
      const without = podsOf(cluster);
      // Only the first loss starts from the pods' places as the audit knew them.
      const audited = zone === zones[0] ? report.workloads : [];
      const expected = audited.map(
        (row) => [objectId(row.kind, row.namespace, row.name), row.recovered?.[zone] ?? 0] as const,
      );
      harm.push(...fewerIn(without, new Map(expected), `without zone ${zone}, against the audit`));
      const back = nodes.filter((node) => zoneOf(node) !== zone).map((node) => twinOf(node, node.metadata.name));
      await cluster.apply(...back);
      const gainers = [...podsOf(cluster)].filter(([id, pods]) => without.get(id)! < pods).map(([id]) => id);
      if (gainers.length > 0) gains.push({ zone, gainers, without });
      for (const object of [...back, ...podsOn(cluster, back)]) await cluster.remove(object);
      await cluster.nodesChanged();
      await cluster.settle();
    });
  }
  return { nodes: report.nodes.length, removed: remove.length, zones: zones.length, harm, gains };
}

async function shortOfAllNodes(cluster: Cluster, { zone, gainers, without }: Gain): Promise<string[]> {
  const harm: string[] = [];
  await loseLabelled(cluster, ZONE_LABEL, zone, async () => {
    const withAll = [...podsOf(cluster)].filter(([id]) => gainers.includes(id));
    harm.push(...fewerIn(without, new Map(withAll), `without zone ${zone}`));
  });
  return harm;
}

async function startPlane() {
  const plane = await ControlPlane.start({ wholeClusters: true });
  await prepare(plane);
  return plane;
}

async function judge(plane: ControlPlane, history, seed: number) {
  const builtOn = (on: ControlPlane, body) =>
    Cluster.run<any>(on, (cluster) => build(cluster, history).then(() => body(cluster)));
  const result = await builtOn(plane, (cluster) => tryOn(cluster, seed));
  for (const gain of result?.gains ?? []) {
    // The first plane keeps the cluster's namespaces.
    const own = await startPlane();
    result.harm.push(...(await builtOn(own, (cluster) => shortOfAllNodes(cluster, gain)).finally(() => own.stop())));
  }
  return result;
}

async function main() {
  const plane = await startPlane();
  const totals = {
    clusters: 0,
    nodes: 0,
    removed: 0,
    zones: 0,
    rebuilt: 0,
    harmed: 0,
    withNoneToSpare: 0,
    withoutResult: 0,
  };
  const [from, to] = [options.from, options.to].map(Number);
  const seeds = Array.from({ length: to - from + 1 }, (_, index) => from + index);
  await mapSome(seeds, CLUSTERS_AT_ONCE, async (seed) => {
    const history = roomyHistory(seed);
    if (history === undefined) return;
    try {
      const result = await judge(plane, history, seed);
      console.log(`seed ${seed}: ${result === undefined ? 'no node can go' : JSON.stringify(result)}`);
      totals[result === undefined ? 'withNoneToSpare' : 'clusters']++;
      for (const key of ['nodes', 'removed', 'zones']) totals[key] += result?.[key] ?? 0;
      if (result?.gains.length) totals.rebuilt++;
      if (result?.harm.length) totals.harmed++;
    } catch (error) {
      console.log(`seed ${seed} has no result: ${error}`);
      totals.withoutResult++;
    }
  });
  console.log(totals);
  return totals.harmed + totals.withoutResult;
}

for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(130));
void main().then((failed) => process.exit(failed > 0 ? 1 : 0));
