#!/usr/bin/env node
import { fstatSync } from 'node:fs';
import { Writable } from 'node:stream';
import { EXIT, main } from './command/program';
import { writeAll } from './write-files';

/** On a file, Node's own stream takes a short write for a whole one. */
function standardOutput(): NodeJS.WritableStream {
  if (!fstatSync(1).isFile()) return process.stdout;
  return new Writable({
    decodeStrings: false,
    write(text: string, _encoding, done) {
      try {
        writeAll(1, text);
        done();
      } catch (error) {
        done(error as Error);
      }
    },
  });
}

const stdout = standardOutput();
let isOutputLost = false;
stdout.on('error', (error: NodeJS.ErrnoException) => {
  // A reader such as `head` may leave early. The verdict stands.
  if (error.code === 'EPIPE') return;
  process.stderr.write(`error: the output could not be written whole (${error.code}).\n`);
  isOutputLost = true;
  process.exitCode = EXIT.badInput;
});

// Nobody is left to tell, and the verdict stands.
process.stderr.on('error', () => {});

// Not process.exit(), which would cut off output that a pipe has yet to take.
void Promise.resolve(main(process.argv.slice(2), { stdout, stderr: process.stderr })).then((exitCode) => {
  if (!isOutputLost) process.exitCode = exitCode;
});
