import { spawnSync } from 'node:child_process';
import { join } from 'node:path';

/** What one whole process cost, start-up included. Each figure is infinite for one that ran out of time. */
export interface Cost {
  readonly cpuSeconds: number;
  readonly wallSeconds: number;
  readonly peakMegabytes: number;
}

const RUNS = Number(process.env.BENCH_RUNS ?? 5);
export const LIMIT_SECONDS = Number(process.env.BENCH_LIMIT ?? 180);
const TOO_SLOW: Cost = { cpuSeconds: Infinity, wallSeconds: Infinity, peakMegabytes: Infinity };
const REPORTER = join(__dirname, 'report-usage.cjs');

// With this variable set, Node reads every certificate before it runs any program. No measured one uses the network.
const ENV = { ...process.env, NODE_EXTRA_CA_CERTS: undefined };

function runOnce(args: readonly string[], exitCodes: readonly number[]): Cost {
  const start = performance.now();
  const child = spawnSync(process.execPath, ['--require', REPORTER, ...args], {
    encoding: 'utf8',
    env: ENV,
    stdio: ['ignore', 'ignore', 'pipe', 'pipe'],
    timeout: 1000 * LIMIT_SECONDS,
    killSignal: 'SIGKILL',
  });
  const wallSeconds = (performance.now() - start) / 1000;
  if (wallSeconds >= LIMIT_SECONDS) return TOO_SLOW;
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

/**
 * The cost of `node ARGS` for each list of arguments. The commands take turns, and since noise only ever adds, the
 * least of each figure counts. One that has run out of time is not run again.
 */
export function measure(commands: readonly (readonly string[])[], { runs = RUNS, exitCodes = [0] } = {}): Cost[] {
  const costs = commands.map((): Cost[] => []);
  for (let round = 0; round < Math.min(runs, RUNS); round++) {
    for (const [i, args] of commands.entries()) {
      if (!costs[i].includes(TOO_SLOW)) costs[i].push(runOnce(args, exitCodes));
    }
  }
  return costs.map((own) => {
    const least = (key: keyof Cost): number => Math.min(...own.map((cost) => cost[key]));
    return {
      cpuSeconds: least('cpuSeconds'),
      wallSeconds: least('wallSeconds'),
      peakMegabytes: least('peakMegabytes'),
    };
  });
}

export function printRow(cells: readonly (string | number)[]): void {
  console.log(`| ${cells.join(' | ')} |`);
}

/** Prints a Markdown table, ready for the manual. */
export function printTable(header: readonly string[], rows: readonly (readonly (string | number)[])[]): void {
  for (const cells of [header, header.map(() => '---'), ...rows]) printRow(cells);
}
