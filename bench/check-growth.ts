// How the command's cost grows with ten times an input that could make it grow faster. check.ts times the
// search for fixes, which is left out here.
//
//   tsx bench/check-growth.ts [SHAPE...]
import { chosen, CLI, megabytes, memoryRatio, seconds, timeRatio, written } from './check-files';
import { GROWING, type Shape } from './check-shapes';
import { measure, printRow, printTable } from './measure';

const shapes = chosen<Shape>(GROWING);
printTable(['Of', 'Size', 'Seconds at a tenth', 'Seconds', 'Ratio', 'Peak MB', 'Ratio'], []);
for (const { title, size, args } of shapes) {
  const commands = [size / 10, size].map((each) => [CLI, ...written(args(each)), '--no-fixes', '--format', 'json']);
  const [tenth, full] = measure(commands, { runs: 3, exitCodes: [0, 1] });
  const times = [seconds(tenth), seconds(full), timeRatio(full, tenth)];
  printRow([title, size, ...times, megabytes(full), memoryRatio(full, tenth)]);
}
