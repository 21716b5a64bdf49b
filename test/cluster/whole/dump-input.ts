import * as fs from 'node:fs';
import * as os from 'node:os';
import * as path from 'node:path';
import type { AnalysisInput } from '../../../src/analysis/result';
import { readInputs } from '../../../src/check/inputs';
import type { AvailabilityCheckOptions } from '../../../src/check/options';
import { readDumps } from '../../../src/manifests/read-cluster';
import { formatSnapshot } from '../../../src/manifests/snapshot';

/**
 * The input of an audit, or of a manifest's check. It takes the way of a user's files: the dump is read, written as a
 * snapshot, and read again.
 */
export function inputOfDump(dump: any[], options: AvailabilityCheckOptions = {}, manifest?: object): AnalysisInput {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'cdk8s-ha-dump-'));
  const write = (name: string, text: string) => {
    fs.writeFileSync(path.join(folder, name), text);
    return path.join(folder, name);
  };
  const reading = { note: () => {} };
  try {
    const dumpFile = write('dump.json', JSON.stringify({ apiVersion: 'v1', items: dump, kind: 'List' }));
    const snapshot = formatSnapshot(readDumps([dumpFile], ['Node', 'Pod'], reading));
    const clusterFile = write('snapshot.yaml', [...snapshot].join(''));
    const paths = manifest && [write('app.json', JSON.stringify(manifest))];
    return readInputs(paths, { ...options, clusterFile }, reading).input;
  } finally {
    fs.rmSync(folder, { recursive: true });
  }
}
