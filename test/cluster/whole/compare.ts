import { Drill, Recording } from './case';
import { inputOfDump } from './dump-input';
import { analyze } from '../../../src/analysis';
import type { Analysis, AnalysisInput } from '../../../src/analysis/result';
import { objectId } from '../../../src/kubernetes/objects';
import { HOSTNAME_LABEL } from '../../../src/kubernetes/well-known';
import { compareOutcomes, falseGreenIn, Outcomes } from '../differential/agreement';

const MODEL_DRILLS: Partial<Record<Drill['name'], string[]>> = {
  rollout: ['rollout'],
  drain: ['drain'],
  zoneLoss: ['zoneLoss'],
  scaleIn: ['maximum'],
  change: [],
};

/** How the report tells of the nodes that a recording lost. */
interface ReportedLoss {
  /** The name under which the recording has its outcomes. */
  readonly part: string;

  /** The loss of just those nodes. */
  readonly exact: string;

  /** The loss of which they are one part. Its row has the worst of all parts, so it can only be too hopeful. */
  readonly wider?: string;
}

function lossOf({ drill, observed }: Recording): ReportedLoss | undefined {
  switch (drill.name) {
    case 'spotLoss':
      return { part: 'spot', exact: 'spot' };
    case 'labelLoss':
      return { part: drill.value, exact: `${drill.key}=${drill.value}`, wider: drill.key };
    case 'nodeLoss': {
      const [part] = Object.values(observed).flatMap(({ survivors = {} }) => Object.keys(survivors));
      return { part, exact: `${HOSTNAME_LABEL}=${part}`, wider: 'node' };
    }
    default:
      return undefined;
  }
}

function inputOf({ drill, dump }: Recording, loss?: ReportedLoss): AnalysisInput {
  const losses = loss && [loss.exact, loss.wider ?? []].flat();
  const input = inputOfDump(dump, { losses }, drill.name === 'change' ? drill.manifest : undefined);
  return { ...input, drain: drill.name === 'drain' ? drill.settings : undefined };
}

/** With a loss, `survivors` and `recovered` are those of its row, in place of the zones'. */
function outcomesIn({ workloads, daemonSets }: Analysis, loss?: string, part?: string): Outcomes {
  const outcomes: Outcomes = {};
  for (const result of [...workloads, ...daemonSets]) {
    const row = result.losses?.find((each) => each.loss === loss);
    const ofLoss = { survivors: row && { [part]: row.survivors }, recovered: row && { [part]: row.recovered } };
    outcomes[objectId(result.kind, result.namespace, result.name)] = { ...result, ...(loss && ofLoss) };
  }
  return outcomes;
}

export function compareRecording(recording: Recording) {
  const { drill, observed } = recording;
  const loss = lossOf(recording);
  const input = inputOf(recording, loss);
  const run = (name?: string, seeds?: number[]) =>
    analyze({ ...input, settings: { seeds, drills: MODEL_DRILLS[drill.name] ?? [`${name}Loss`] } });

  const analysis = run(loss?.exact);
  const inWider = loss?.wider && falseGreenIn(observed, outcomesIn(run(loss.wider), loss.wider, loss.part));
  const predict = (seeds?: number[]) => outcomesIn(seeds ? run(loss?.exact, seeds) : analysis, loss?.exact, loss?.part);
  return { ...(inWider || compareOutcomes(observed, predict)), analysis };
}
