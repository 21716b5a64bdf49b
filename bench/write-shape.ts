// Writes one of the benchmarks' inputs to a folder, for a profiler, and prints the arguments of the command that checks it.
//
//   tsx bench/write-shape.ts FOLDER SHAPE [SIZE]
import * as fs from 'node:fs';
import { chosen, written } from './check-files';
import { type Shape, SHAPES } from './check-shapes';
import { printTable } from './measure';

const [folder, name, size] = process.argv.slice(2);
if (name === undefined) {
  const rows = Object.entries(SHAPES).map(([id, shape]) => [id, shape.size, shape.title]);
  printTable(['Shape', 'Full size', 'In'], rows);
} else {
  const [shape] = chosen<Shape>(SHAPES, [name]);
  fs.mkdirSync(folder, { recursive: true });
  console.log(written(shape.args(Number(size ?? shape.size)), folder).join(' '));
}
