// Judges generated cases by the check and by a real control plane, and counts how they agree.
//
//   npm run campaign -- [--from 1] [--to 300] [--version 1.34] [--tight] [--shrink | --decisions]
//
// With --tight it takes only the seeds that `isTight` picks.
// With --decisions it compares the scheduler's single decisions instead. Otherwise, what the plane did is kept
// in .campaign/, so that a mended model is judged again in seconds.
import { createHash } from 'node:crypto';
import * as fs from 'node:fs';
import * as path from 'node:path';
import { parseArgs } from 'node:util';
import { ControlPlane, LATEST } from '..';
import { AGREEMENTS, disagrees } from './agreement';
import { compare, isTight, Results, wentWrong } from './compare';
import { agrees, compareDecisions, Decision } from './decisions';
import { Case, generateCase } from './generate';
import { mapSome, varyPace } from './run';
import { shrink } from './shrink';
import { observe } from '../harness/observe';

const CASES_AT_ONCE = 10;
const FOLDER = '.campaign';

const { values: options } = parseArgs({
  options: {
    from: { type: 'string', default: '1' },
    to: { type: 'string', default: '300' },
    version: { type: 'string', default: LATEST },
    decisions: { type: 'boolean', default: false },
    tight: { type: 'boolean', default: false },
    shrink: { type: 'boolean', default: false },
  },
});
const { version } = options;

let plane: Promise<ControlPlane> | undefined;

async function observed(input: Case): Promise<Results> {
  const file = path.join(
    FOLDER,
    `${version}-${createHash('sha256').update(JSON.stringify(input)).digest('hex').slice(0, 16)}.json`,
  );
  if (!fs.existsSync(file)) {
    plane ??= ControlPlane.start({ version });
    varyPace(await plane);
    fs.writeFileSync(file, JSON.stringify(await observe(await plane, input.nodes, input.objects)));
  }
  return JSON.parse(fs.readFileSync(file, 'utf8'));
}

async function judge(seed: number) {
  const input = generateCase(seed);
  const results = await observed(input);
  const { agreement, fields } = compare(input, version, results);
  console.log(`seed ${seed}: ${[agreement, ...fields].join('; ')}`);
  return { seed, input, agreement, wrong: wentWrong(input, results) };
}

async function keepShrunk({ seed, input, agreement }) {
  const small = await shrink(
    input,
    async (candidate) => compare(candidate, version, await observed(candidate)).agreement === agreement,
  );
  const file = path.join(FOLDER, `shrunk-${version}-${seed}.json`);
  fs.writeFileSync(file, `${JSON.stringify({ version, ...small, observed: await observed(small) }, undefined, 1)}\n`);
  console.log(`seed ${seed} is shrunk to ${file}. Once the model is mended, move it to test/simulation/observed.`);
}

async function countWrongDecisions(seeds: number[]) {
  const own = await ControlPlane.start({ version });
  const decisions: Decision[] = (await mapSome(seeds, 1, (seed) => compareDecisions(own, seed))).flat();
  const wrong = decisions.filter((each) => !agrees(each));
  for (const each of wrong) console.log(JSON.stringify(each));
  const having = (best) => decisions.filter((each) => each.best.length === best).length;
  console.log(
    `${decisions.length} decisions on ${version}, ${having(1)} with one best node and ${having(0)} with none: ${wrong.length} disagree`,
  );
  return wrong.length;
}

async function countWrongCases(seeds: number[]) {
  fs.mkdirSync(FOLDER, { recursive: true });
  const cases = await mapSome(seeds, CASES_AT_ONCE, judge);
  const count = (agreement) => `${cases.filter((each) => each.agreement === agreement).length} ${agreement}`;
  console.log(
    `${cases.length} cases on ${version}, of which ${cases.filter(({ wrong }) => wrong).length} go wrong in some drill:`,
    AGREEMENTS.map(count).join(', '),
  );
  const disagreements = cases.filter(({ agreement }) => disagrees(agreement));
  for (const each of options.shrink ? disagreements : []) await keepShrunk(each);
  return disagreements.length;
}

for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(130));
const allSeeds = Array.from(
  { length: Number(options.to) - Number(options.from) + 1 },
  (_, i) => Number(options.from) + i,
).filter((seed) => !options.tight || isTight(generateCase(seed)));
void (options.decisions ? countWrongDecisions : countWrongCases)(allSeeds).then((wrong) =>
  process.exit(wrong > 0 ? 1 : 0),
);
