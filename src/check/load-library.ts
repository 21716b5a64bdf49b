import type * as Library from './library';

/** Loads the check on first use, so that an app that only uses the constructs does not pay for it. */
export function library(): typeof Library {
  // eslint-disable-next-line @typescript-eslint/no-require-imports
  return require('./library');
}
