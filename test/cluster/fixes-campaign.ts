// Counts the errors of generated cases that get a fix, and applies some of the fixes on a real control plane.
//
//   npm run campaign:fixes -- [--from 1] [--to 300] [--real 50] [--objectives]
//
// With --objectives, each case's first workload must keep some pods through a loss, and only those findings count.
import { parseArgs } from 'node:util';
import { generateCase } from './differential/generate';
import { mapSome, varyPace } from './differential/run';
import { canBeSeen, faultBeforeAndAfter, withObjective } from './fixes';
import { ControlPlane } from './harness/control-plane';
import { isWorkload } from './harness/stage';
import { findingsWithFixes } from '../fixes/apply';

const CASES_AT_ONCE = 3;

const { values: options } = parseArgs({
  options: {
    from: { type: 'string', default: '1' },
    to: { type: 'string', default: '300' },
    real: { type: 'string', default: '50' },
    objectives: { type: 'boolean', default: false },
  },
});

function caseWithObjective(seed: number) {
  const { nodes, objects } = generateCase(seed);
  const first = objects.find(isWorkload);
  const objective = { loss: seed % 2 === 0 ? 'zone' : 'node', keep: Math.max(1, first.spec.replicas - (seed % 3)) };
  return { nodes, objects: objects.map((each) => (each === first ? withObjective(objective, each) : each)) };
}

function errorsOf(seed: number) {
  const input = options.objectives ? caseWithObjective(seed) : generateCase(seed);
  const counts = ({ rule, severity }) => (options.objectives ? rule === 'objective-missed' : severity === 'error');
  const errors = findingsWithFixes(input.nodes, input.objects, {}, counts);
  for (const { rule, message, remedy } of errors.filter(({ fix }) => !fix)) {
    console.log(`seed ${seed}: no fix for ${rule}: ${message} ${remedy}`);
  }
  return errors.map((finding) => ({ seed, input, finding }));
}

async function main() {
  const [from, to, real] = [options.from, options.to, options.real].map(Number);
  const errors = Array.from({ length: to - from + 1 }, (_, index) => errorsOf(from + index)).flat();
  const fixed = errors.filter(({ finding }) => finding.fix);
  const byNodes = fixed.filter(({ finding }) => finding.fix.addNodes.length > 0);
  console.log(`${fixed.length} of ${errors.length} errors have a fix, and ${byNodes.length} of those add nodes`);
  if (real === 0) return 0;

  // One error of each case, of those that happen under every order.
  const certain = fixed.filter(({ finding }) => finding.odds === 1 && canBeSeen(finding));
  const plane = await ControlPlane.start({});
  varyPace(plane);
  const counts = { gone: 0, stays: 0, unseen: 0 };
  await mapSome([...new Map(certain.map((each) => [each.seed, each])).values()], CASES_AT_ONCE, async (each) => {
    if (counts.gone + counts.stays >= real) return;
    const { after } = await faultBeforeAndAfter(plane, each.input, each.finding);
    const outcome = after === undefined ? 'unseen' : after ? 'stays' : 'gone';
    counts[outcome]++;
    console.log(`seed ${each.seed}: ${each.finding.rule} ${outcome}: ${each.finding.remedy}`);
  });
  console.log(`${counts.gone} faults are gone and ${counts.stays} stay. ${counts.unseen} could not be seen.`);
  return counts.stays;
}

for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(130));
void main().then((staying) => process.exit(staying > 0 ? 1 : 0));
