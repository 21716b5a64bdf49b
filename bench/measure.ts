import { spawnSync } from 'node:child_process';
import { join } from 'node:path';

/** What one whole process cost, start-up included. */
export interface Cost {
  readonly cpuSeconds: number;
  readonly wallSeconds: number;
  readonly peakMegabytes: number;
}

export interface MeasureOptions {
  /** How often each command runs. The median counts. */
  readonly runs?: number;

  /** Exit codes that mean success. */
  readonly exitCodes?: readonly number[];
  readonly cwd?: string;
}

const REPORTER = join(__dirname, 'report-usage.cjs');

function runOnce(args: readonly string[], { exitCodes = [0], cwd }: MeasureOptions): Cost {
  const start = performance.now();
  const child = spawnSync(process.execPath, ['--require', REPORTER, ...args], { cwd, encoding: 'utf8', stdio: ['ignore', 'ignore', 'pipe', 'pipe'] });
  const wallSeconds = (performance.now() - start) / 1000;
  if (child.status === null || !exitCodes.includes(child.status)) {
    throw new Error(`node ${args.join(' ')} ended with ${child.error ?? child.status ?? child.signal}:\n${child.stderr}`);
  }
  const usage: NodeJS.ResourceUsage = JSON.parse(child.output[3]!);
  return { cpuSeconds: (usage.userCPUTime + usage.systemCPUTime) / 1e6, wallSeconds, peakMegabytes: usage.maxRSS / 1024 };
}

function median(costs: readonly Cost[], key: keyof Cost): number {
  const sorted = costs.map((cost) => cost[key]).sort((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return (sorted[Math.floor(middle)] + sorted[Math.ceil(middle)]) / 2;
}

/** The median cost of `node ARGS` for each list of arguments. The commands take turns, so that noise hits them alike. */
export function measure(commands: readonly (readonly string[])[], options: MeasureOptions = {}): Cost[] {
  const { runs = Number(process.env.BENCH_RUNS ?? 3) } = options;
  const rounds = Array.from({ length: runs }, () => commands.map((args) => runOnce(args, options)));
  return commands.map((_, index) => {
    const costs = rounds.map((round) => round[index]);
    return { cpuSeconds: median(costs, 'cpuSeconds'), wallSeconds: median(costs, 'wallSeconds'), peakMegabytes: median(costs, 'peakMegabytes') };
  });
}

/** Prints a Markdown table, ready for the manual. */
export function printTable(header: readonly string[], rows: readonly (readonly (string | number)[])[]): void {
  for (const cells of [header, header.map(() => '---'), ...rows]) console.log(`| ${cells.join(' | ')} |`);
}
