// Keeps what a real control plane did with each case, so that a mended model is judged again without one.
import * as fs from 'node:fs';
import * as path from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { record, Recording } from './case';
import { generateWholeCase, PRIORITY_CLASSES } from './generate';
import { mapSome, varyPace } from '../differential/run';
import { collectionUrl } from '../harness/api';
import { ControlPlane } from '../harness/control-plane';
import { injectSidecars } from '../harness/sidecars';

const FOLDER = '.campaign/whole';
const CASES_AT_ONCE = 20;

/** A plane slows down as the namespaces and revisions of past cases pile up. */
const CASES_PER_PLANE = 125;

const fileOf = (seed: number) => path.join(FOLDER, `${seed}.json.gz`);

export const isRecorded = (seed: number) => fs.existsSync(fileOf(seed));

export const recordingsOf = (seed: number): Recording[] =>
  JSON.parse(gunzipSync(fs.readFileSync(fileOf(seed))).toString());

/** Gives a plane what every generated cluster counts on. */
export async function prepare(plane: ControlPlane) {
  varyPace(plane);
  await injectSidecars(plane);
  for (const each of PRIORITY_CLASSES) await plane.api.must('POST', collectionUrl(each), each);
}

/** Records the cases that are not recorded yet. One that the harness cannot finish is reported and left out. */
export async function recordMissing(seeds: number[]) {
  const missing = seeds.filter((seed) => !isRecorded(seed));
  fs.mkdirSync(FOLDER, { recursive: true });
  while (missing.length > 0) {
    const plane = await ControlPlane.start({ wholeClusters: true });
    await prepare(plane);
    await mapSome(missing.splice(0, CASES_PER_PLANE), CASES_AT_ONCE, async (seed) => {
      try {
        fs.writeFileSync(fileOf(seed), gzipSync(JSON.stringify(await record(plane, generateWholeCase(seed)))));
        console.log(`seed ${seed} is recorded`);
      } catch (error) {
        console.log(`seed ${seed} could not be recorded: ${error.message}`);
      }
    });
    plane.stop();
  }
}
