import { spawnSync } from 'node:child_process';
import { join } from 'node:path';

/** What one whole process cost, start-up included. */
export interface Cost {
  readonly cpuSeconds: number;
  readonly wallSeconds: number;
  readonly peakMegabytes: number;
}

const RUNS = Number(process.env.BENCH_RUNS ?? 5);
const REPORTER = join(__dirname, 'report-usage.cjs');

// With this variable set, Node reads every certificate before it runs any program. No measured one uses the network.
const ENV = { ...process.env, NODE_EXTRA_CA_CERTS: undefined };

function runOnce(args: readonly string[], exitCodes: readonly number[]): Cost {
  const start = performance.now();
  const child = spawnSync(process.execPath, ['--require', REPORTER, ...args], {
    encoding: 'utf8',
    env: ENV,
    stdio: ['ignore', 'ignore', 'pipe', 'pipe'],
  });
  const wallSeconds = (performance.now() - start) / 1000;
  if (!exitCodes.includes(child.status ?? -1)) {
    throw new Error(
      `node ${args.join(' ')} ended with ${child.error ?? child.status ?? child.signal}:\n${child.stderr}`,
    );
  }
  const usage: NodeJS.ResourceUsage = JSON.parse(child.output[3]!);
  return {
    cpuSeconds: (usage.userCPUTime + usage.systemCPUTime) / 1e6,
    wallSeconds,
    peakMegabytes: usage.maxRSS / 1024,
  };
}

/** The cost of `node ARGS` for each list of arguments. The commands take turns, and since noise only ever adds, the least of each figure counts. */
export function measure(commands: readonly (readonly string[])[], { runs = RUNS, exitCodes = [0] } = {}): Cost[] {
  const rounds = Array.from({ length: Math.min(runs, RUNS) }, () => commands.map((args) => runOnce(args, exitCodes)));
  return commands.map((_, index) => {
    const least = (key: keyof Cost): number => Math.min(...rounds.map((round) => round[index][key]));
    return {
      cpuSeconds: least('cpuSeconds'),
      wallSeconds: least('wallSeconds'),
      peakMegabytes: least('peakMegabytes'),
    };
  });
}

/** Prints a Markdown table, ready for the manual. */
export function printTable(header: readonly string[], rows: readonly (readonly (string | number)[])[]): void {
  for (const cells of [header, header.map(() => '---'), ...rows]) console.log(`| ${cells.join(' | ')} |`);
}
