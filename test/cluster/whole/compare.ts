import { Drill, Recording } from './case';
import { analyze } from '../../../src/analysis';
import type { Analysis, AnalysisInput } from '../../../src/analysis/result';
import { objectId } from '../../../src/kubernetes/objects';
import { ZONE_LABEL } from '../../../src/kubernetes/well-known';
import type { DrillName } from '../../../src/simulation/settings';
import { compareOutcomes, Outcomes } from '../differential/agreement';

const MODEL_DRILLS: Record<Drill['name'], DrillName[]> = {
  rollout: ['rollout'],
  drain: ['drain'],
  zoneLoss: ['zoneLoss'],
  scaleIn: ['maximum'],
  change: [],
};

function inputOf({ drill, dump }: Recording): AnalysisInput {
  const sourced = (file) => (object, i) => ({ object, file, line: i + 1 });
  return {
    objects: drill.name === 'change' ? [drill.manifest].map(sourced('app.yaml')) : [],
    nodes: dump.filter(({ kind }) => kind === 'Node'),
    pods: dump.filter(({ kind }) => kind === 'Pod'),
    clusterObjects: dump.filter(({ kind }) => kind !== 'Node' && kind !== 'Pod').map(sourced('cluster.json')),
    nodePools: [],
    start: 'live',
    audit: drill.name !== 'change',
    drain: drill.name === 'drain' ? drill.settings : undefined,
    namespace: 'default',
    topologyKey: ZONE_LABEL,
  };
}

export function analyzeRecording(recording: Recording, seeds?: number[]) {
  return analyze({ ...inputOf(recording), settings: { seeds, drills: MODEL_DRILLS[recording.drill.name] } });
}

export function outcomesIn({ workloads, daemonSets }: Analysis): Outcomes {
  const results = [...workloads, ...daemonSets];
  return Object.fromEntries(results.map((result) => [objectId(result.kind, result.namespace, result.name), result]));
}

export function compareRecording(recording: Recording) {
  const analysis = analyzeRecording(recording);
  const predict = (seeds?: number[]) => outcomesIn(seeds ? analyzeRecording(recording, seeds) : analysis);
  return { ...compareOutcomes(recording.observed, predict), analysis };
}
