// How long a pod may take to stop, and how long its probes keep a new one from being ready.
import { maxOf, sumOf } from '../support/collections';
import { isMapping, mappingsIn } from '../support/values';

export const DEFAULT_GRACE_SECONDS = 30;
export const DEFAULT_PERIOD_SECONDS = 10;

export interface PodWaits {
  readonly graceSeconds: number;

  /** The longest sleep of a container's `preStop` hook. */
  readonly preStopSeconds: number;

  /** Until the probes have passed, for a program that starts at once. */
  readonly readySeconds: number;
}

const countOr = (value: unknown, fallback: number): number =>
  Number.isSafeInteger(value) && (value as number) >= 0 ? (value as number) : fallback;

const SECONDS_IN: Readonly<Record<string, number>> = { s: 1, m: 60, h: 3600, d: 86_400 };
const SLEEP = /^(?:exec )?(?:\S*\/)?sleep (\d{1,9}(?:\.\d+)?)([smhd]?)$/;
const SHELL = /^(?:\S*\/)?(?:a|ba|da|z)?sh$/;

/** With any of these, a sleep may not run, or not be waited for. */
const BRANCHES = /[|(){}`#]|(?<![&>])&(?!&)|\b(?:if|case|while|until|for|exit)\b/;

function secondsOfSleep(command: string): number {
  const [, amount = 0, unit] = SLEEP.exec(command.trim().replace(/[ \t]+/g, ' ')) ?? [];
  return Number(amount) * SECONDS_IN[unit || 's'];
}

/** A `sleep N`, by itself or as a step of a shell script that always comes to it. */
function secondsOfCommand(command: unknown): number {
  const words = Array.isArray(command) ? command.map(String) : [];
  const flag = words.findIndex((word) => /^-[a-z]*c[a-z]*$/.test(word));
  if (!SHELL.test(words[0] ?? '') || flag < 0) return secondsOfSleep(words.join(' '));
  const steps = (words[flag + 1] ?? '').split(/;|&&|\n/).filter((step) => !/^\s*#/.test(step));
  const firstBranch = steps.findIndex((step) => BRANCHES.test(step));
  return sumOf(firstBranch < 0 ? steps : steps.slice(0, firstBranch), secondsOfSleep);
}

function preStopSecondsOf({ lifecycle }: any): number {
  const { sleep, exec } = lifecycle?.preStop ?? {};
  return countOr(sleep?.seconds, Math.ceil(secondsOfCommand(exec?.command)));
}

/** A probe's delay counts from the container's start, but it does not run before `from`. Its first turn may be a period away. */
function secondsToPass(probe: unknown, from: number): number {
  if (!isMapping(probe)) return from;
  const period = countOr(probe.periodSeconds, 0) || DEFAULT_PERIOD_SECONDS;
  return Math.max(from, countOr(probe.initialDelaySeconds, 0)) + period * (countOr(probe.successThreshold, 0) || 1);
}

/** A dump's pod spec comes here before it is validated. */
export function podWaitsOf(spec: any): PodWaits {
  const sidecars = mappingsIn(spec?.initContainers).filter(({ restartPolicy }) => restartPolicy === 'Always');
  const containers = [...sidecars, ...mappingsIn(spec?.containers)];

  // Each sidecar must have started before the next container does.
  let startsAt = 0;
  let readySeconds = 0;
  for (const container of containers) {
    const secondsToStart = secondsToPass(container.startupProbe, 0);
    readySeconds = Math.max(readySeconds, startsAt + secondsToPass(container.readinessProbe, secondsToStart));
    if (sidecars.includes(container)) startsAt += secondsToStart;
  }
  return {
    graceSeconds: countOr(spec?.terminationGracePeriodSeconds, DEFAULT_GRACE_SECONDS),
    preStopSeconds: maxOf(containers, preStopSecondsOf),
    readySeconds,
  };
}
