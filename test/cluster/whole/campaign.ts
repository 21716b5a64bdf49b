// Builds generated clusters on a real control plane, and compares the check of each dump with the drill that followed it.
//
//   npm run campaign:whole -- [--from 1] [--to 500] [--record | --replay]
//
// What the plane did is kept in .campaign/whole. --record only adds to that, and --replay only judges what is there.
import { parseArgs } from 'node:util';
import { compareRecording } from './compare';
import { formatCalibration, type Forecast, forecastsOf } from './odds';
import { isRecorded, recordingsOf, recordMissing } from './recordings';
import { groupBy } from '../../../src/support/collections';
import { type Agreement, AGREEMENTS, disagrees } from '../differential/agreement';

const { values: options } = parseArgs({
  options: {
    from: { type: 'string', default: '1' },
    to: { type: 'string', default: '500' },
    record: { type: 'boolean', default: false },
    replay: { type: 'boolean', default: false },
  },
});

interface Verdict {
  readonly drill: string;
  readonly agreement: Agreement;
  readonly forecasts: Forecast[];
}

function judge(seed: number): Verdict[] {
  return recordingsOf(seed).map((recording, index) => {
    const { agreement, fields, analysis } = compareRecording(recording);
    const drill = recording.drill.name;
    if (disagrees(agreement)) {
      console.log(`seed ${seed}, drill ${index} (${drill}): ${[agreement, ...fields].join('; ')}`);
    }
    return { drill, agreement, forecasts: forecastsOf(recording, analysis) };
  });
}

const tally = (verdicts: Verdict[]) =>
  AGREEMENTS.map((kind) => `${verdicts.filter(({ agreement }) => agreement === kind).length} ${kind}`).join(', ');

async function main() {
  const [from, to] = [Number(options.from), Number(options.to)];
  const seeds = Array.from({ length: to - from + 1 }, (_, i) => from + i);
  if (!options.replay) await recordMissing(seeds);
  const recorded = seeds.filter(isRecorded);
  console.log(`${recorded.length} of ${seeds.length} clusters are recorded`);
  const verdicts = options.record ? [] : recorded.flatMap(judge);
  if (verdicts.length > 0) {
    for (const [drill, some] of groupBy(verdicts, (each) => each.drill)) console.log(`${drill}: ${tally(some)}`);
    console.log(`${verdicts.length} drills: ${tally(verdicts)}`);
    console.log(formatCalibration(verdicts.flatMap(({ forecasts }) => forecasts)));
  }
  return recorded.length === seeds.length && !verdicts.some(({ agreement }) => agreement === 'false green');
}

for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(130));
void main().then((passed) => process.exit(passed ? 0 : 1));
