import type * as CliProgress from 'cli-progress';
import { printable } from '../../report/words';
import type { Progress } from '../run';

const QUIET_MS = 2000;
const TERMINAL_INTERVAL_MS = 100;
const LOG_INTERVAL_MS = 5000;

/** Silent for a short run. After that, a bar on a terminal, and a line now and then in a log. */
export function showProgress(
  stream: NodeJS.WritableStream & { readonly isTTY?: boolean },
  now: () => number = Date.now,
): { update: Progress; stop(): void } {
  let due = now() + QUIET_MS;
  let bar: CliProgress.SingleBar | undefined;
  return {
    update(name, done, total) {
      if (now() < due) return;
      due = now() + (stream.isTTY ? TERMINAL_INTERVAL_MS : LOG_INTERVAL_MS);
      const percent = Math.floor((100 * done) / Math.max(total, 1));
      const task = printable(name);
      if (!stream.isTTY) {
        stream.write(`${task}: ${percent}%\n`);
      } else if (bar === undefined) {
        // eslint-disable-next-line @typescript-eslint/no-require-imports
        const { SingleBar }: typeof CliProgress = require('cli-progress');
        bar = new SingleBar({
          stream,
          format: '[{bar}] {value}% {task}',
          barsize: 24,
          fps: 30,
          clearOnComplete: true,
          linewrap: true,
        });
        bar.start(100, percent, { task });
      } else {
        bar.update(percent, { task });
      }
    },
    stop: () => bar?.stop(),
  };
}
