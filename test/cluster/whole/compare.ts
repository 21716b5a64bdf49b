import * as fs from 'node:fs';
import * as os from 'node:os';
import * as path from 'node:path';
import { Drill, Recording } from './case';
import { analyze } from '../../../src/analysis';
import type { Analysis, AnalysisInput } from '../../../src/analysis/result';
import { readInputs } from '../../../src/check/inputs';
import { objectId } from '../../../src/kubernetes/objects';
import { readDumps } from '../../../src/manifests/read-cluster';
import { formatSnapshot } from '../../../src/manifests/snapshot';
import type { DrillName } from '../../../src/simulation/settings';
import { compareOutcomes, Outcomes } from '../differential/agreement';

const MODEL_DRILLS: Record<Drill['name'], DrillName[]> = {
  rollout: ['rollout'],
  drain: ['drain'],
  zoneLoss: ['zoneLoss'],
  labelLoss: [],
  spotLoss: [],
  nodeLoss: [],
  scaleIn: ['maximum'],
  change: [],
};

/** Takes the way of a user's files: the dump is read, written as a snapshot, and read again. */
function inputOf({ drill, dump }: Recording): AnalysisInput {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'cdk8s-ha-dump-'));
  const write = (name: string, text: string) => {
    fs.writeFileSync(path.join(folder, name), text);
    return path.join(folder, name);
  };
  const reading = { note: () => {} };
  try {
    const dumpFile = write('dump.json', JSON.stringify({ apiVersion: 'v1', items: dump, kind: 'List' }));
    const clusterFile = write(
      'snapshot.yaml',
      [...formatSnapshot(readDumps([dumpFile], ['Node', 'Pod'], reading))].join(''),
    );
    const paths = drill.name === 'change' ? [write('app.json', JSON.stringify(drill.manifest))] : undefined;
    const { input } = readInputs(paths, { clusterFile }, reading);
    return { ...input, drain: drill.name === 'drain' ? drill.settings : undefined };
  } finally {
    fs.rmSync(folder, { recursive: true });
  }
}

export function analyzeRecording(recording: Recording, seeds?: number[], input = inputOf(recording)) {
  return analyze({ ...input, settings: { seeds, drills: MODEL_DRILLS[recording.drill.name] } });
}

export function outcomesIn({ workloads, daemonSets }: Analysis): Outcomes {
  const results = [...workloads, ...daemonSets];
  return Object.fromEntries(results.map((result) => [objectId(result.kind, result.namespace, result.name), result]));
}

export function compareRecording(recording: Recording) {
  const input = inputOf(recording);
  const analysis = analyzeRecording(recording, undefined, input);
  const predict = (seeds?: number[]) => outcomesIn(seeds ? analyzeRecording(recording, seeds, input) : analysis);
  return { ...compareOutcomes(recording.observed, predict), analysis };
}
