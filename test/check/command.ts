// Runs the command in this process, as the shell would.
import { main } from '../../src/check/command/program';
import type { AvailabilityReport } from '../../src/report/report';

export function sink(isTTY = false): any {
  return {
    isTTY,
    text: '',
    write(text) {
      this.text += text;
    },
  };
}

export function run(args: readonly string[], isTTY = false): { code: number; out: string; err: string } {
  const streams = { stdout: sink(isTTY), stderr: sink() };
  const code: number = main(args, streams);
  // Whether progress shows depends on how busy the machine is.
  return { code, out: streams.stdout.text, err: streams.stderr.text.replace(/^.*: \d+%\n/gm, '') };
}

/** The JSON report. Throws the command's message where it refuses the input. */
export function reportOf(...args: string[]): AvailabilityReport {
  const { code, out, err } = run([...args, '--format', 'json']);
  if (code === 2) throw new Error(err);
  return JSON.parse(out);
}

/** Each finding as `rule object`. */
export const findingsIn = ({ findings }: AvailabilityReport): string[] =>
  findings.map(({ rule, object }) => `${rule} ${object}`);
