#!/usr/bin/env node
import { EXIT, main } from './command/program';

process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  // A reader such as `head` may leave early. The verdict stands.
  if (error.code === 'EPIPE') return;
  process.stderr.write(`error: the output could not be written (${error.code}).\n`);
  process.exitCode = EXIT.badInput;
});

// Nobody is left to tell, and the verdict stands.
process.stderr.on('error', () => {});

// Not process.exit(), which would cut off output that a pipe has yet to take.
process.exitCode = main(process.argv.slice(2), process);
