// The synth of HighlyAvailableDeployments beside plain cdk8s-plus patched by hand to the same bytes.
import * as assert from 'node:assert';
import * as fs from 'node:fs';
import * as os from 'node:os';
import * as path from 'node:path';
import { measure, printTable } from './measure';

const SIZES = [
  [100, 1],
  [1000, 1],
  [5000, 1],
  [1000, 50],
];

function filesIn(folder: string): string[] {
  return fs
    .readdirSync(folder)
    .sort()
    .map((name) => fs.readFileSync(path.join(folder, name), 'utf8'));
}

function compare(workloads: number, charts: number): (string | number)[] {
  const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'cdk8s-ha-bench-'));
  try {
    const command = (variant: string): string[] => [
      path.join(__dirname, 'synth-app.cjs'),
      variant,
      `${workloads}`,
      `${charts}`,
      path.join(scratch, variant),
    ];
    const [ours, peer] = measure([command('ours'), command('peer')]);
    assert.deepStrictEqual(filesIn(path.join(scratch, 'ours')), filesIn(path.join(scratch, 'peer')));
    const cells = (key: 'cpuSeconds' | 'peakMegabytes', digits: number): string[] => [
      ours[key].toFixed(digits),
      peer[key].toFixed(digits),
      (ours[key] / peer[key]).toFixed(2),
    ];
    return [workloads, charts, ...cells('cpuSeconds', 2), ...cells('peakMegabytes', 0)];
  } finally {
    fs.rmSync(scratch, { recursive: true });
  }
}

printTable(
  ['Workloads', 'Charts', 'CPU s, ours', 'CPU s, by hand', 'Ratio', 'Peak MB, ours', 'Peak MB, by hand', 'Ratio'],
  SIZES.map(([workloads, charts]) => compare(workloads, charts)),
);
