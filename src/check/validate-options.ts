import { type AvailabilityCheckOptions, FailOn, ReportFormat } from './options';
import { RULES } from '../analysis';
import { isSpotLabel } from '../kubernetes/spot';
import { parseVersion } from '../kubernetes/version';
import { InputError } from '../manifests/input-error';
import { LIMITS } from '../manifests/limits';
import { labelSelectorText, lossName, namespaceName, scopedObjective } from '../manifests/read-objectives';
import { ignoreEntry, nodePool } from '../manifests/read-settings';
import { countOrPercent } from '../manifests/shapes/common';
import type { Suppression } from '../report/report';
import {
  checked,
  FieldError,
  flag,
  integer,
  listOf,
  mapOf,
  nonEmptyText,
  oneOf,
  quote,
  type Shape,
  text,
} from '../validation/shape';
import { struct } from '../validation/struct';

export const RULE_IDS = RULES.map(({ id }) => id);

function textThatIs(what: string, test: (value: string) => unknown): Shape<string> {
  return checked(text, (value) => {
    if (!test(value)) throw new FieldError(`must be ${what}, but is ${quote(value)}.`);
  });
}

const isVersion = (version: string): boolean => parseVersion(version) !== undefined;
const isLabelKey = (key: string): boolean => /^([a-z0-9.-]+\/)?[\w.-]+$/.test(key);

const drainParallel = checked(countOrPercent(100), (amount) => {
  if (parseInt(String(amount), 10) === 0) throw new FieldError(`must be at least 1 or 1%, but is ${amount}.`);
});

/** A mapping whose keys are among some choices. A list of `KEY=VALUE`, as on the command line, does as well. */
function settings(keys: readonly string[], what: string, value: Shape<string>): Shape<Record<string, string>> {
  const fromPairs = (pairs: readonly string[]): Record<string, string> => {
    const entries = pairs.map((pair) => /^([^=]*)=(.*)$/s.exec(pair)?.slice(1) ?? [pair]);
    const bad = entries.find(
      ([key, given], index) => given === undefined || entries.findIndex(([other]) => other === key) < index,
    );
    if (bad === undefined) return Object.fromEntries(entries);
    throw new FieldError(
      bad.length === 1
        ? `must be ${what.toUpperCase()}=VALUE, but is ${quote(bad[0])}.`
        : `has ${quote(bad[0])} twice.`,
    );
  };
  return (given, written) => {
    const map = mapOf(value)(Array.isArray(given) ? fromPairs(listOf(text)(given, written)) : given, written);
    const unknown = Object.keys(map).find((key) => !keys.includes(key));
    if (unknown !== undefined) {
      throw new FieldError(`names ${quote(unknown)}, which is no ${what}. Use one of ${keys.join(', ')}.`);
    }
    return map;
  };
}

const basePaths = checked(listOf(nonEmptyText), (paths) => {
  if (paths.length === 0) throw new FieldError('must name a file or folder. For a first deploy, name an empty folder.');
});

const outputFile = checked(nonEmptyText, (file) => {
  if (file === '-') throw new FieldError('must be a file, but is "-". Use --format for standard output.');
});

/** YAML reads an unquoted `off` as false. */
const ruleSetting: Shape<string> = (value, written) =>
  oneOf('error', 'warning', 'off')(value === false ? 'off' : value, written);

function refuseConflicts({ clusterFile, nodesFile, podsFile, fresh, fixes, fixesDir }: AvailabilityCheckOptions): void {
  const hasParts = nodesFile !== undefined || podsFile !== undefined;
  if (clusterFile !== undefined && hasParts) {
    throw new FieldError(
      'has the nodes and the pods, so they cannot be given apart as well. Keep one of the two ways.',
      'clusterFile',
    );
  }
  if (fresh === false && hasParts) {
    throw new FieldError('cannot be false with nodesFile or podsFile. Give clusterFile instead.', 'fresh');
  }
  if (fixes === false && fixesDir !== undefined) {
    throw new FieldError('needs the search for fixes, which is switched off.', 'fixesDir');
  }
}

const optionFields = struct<AvailabilityCheckOptions>(
  {
    clusterFile: nonEmptyText,
    fresh: flag,
    peak: flag,
    capacity: flag,
    drainParallel,
    drainSurge: integer(0, LIMITS.nodes),
    drainTimeoutSeconds: integer(1),
    drainSelector: labelSelectorText,
    losses: listOf(lossName),
    show: nonEmptyText,
    spotLabel: textThatIs('a node label as KEY=VALUE, such as lifecycle=spot', isSpotLabel),
    nodeStartSeconds: integer(0),
    objectives: listOf(scopedObjective),
    objectivesFile: nonEmptyText,
    needsFile: nonEmptyText,
    writeNeedsFile: outputFile,
    outputs: settings(Object.values(ReportFormat), 'format', outputFile),
    basePaths,
    baselineFile: nonEmptyText,
    rules: settings(RULE_IDS, 'rule', ruleSetting),
    allowAnnotations: flag,
    requireComplete: flag,
    fixes: flag,
    fixesDir: nonEmptyText,
    nodesFile: nonEmptyText,
    podsFile: nonEmptyText,
    nodePools: listOf(nodePool),
    nodePoolsFile: nonEmptyText,
    namespace: namespaceName,
    topologyKey: nonEmptyText,
    ownerLabel: textThatIs("a label's key, such as team or example.org/owner", isLabelKey),
    // A number will not do: YAML and JavaScript both read 1.30 as 1.3.
    kubernetesVersion: textThatIs('a version such as 1.31 or v1.31.9+k3s1', isVersion),
    ignore: listOf(ignoreEntry(RULE_IDS) as Shape<Suppression>),
    ignoreFile: nonEmptyText,
    failOn: oneOf(...Object.values(FailOn)),
    format: oneOf(...Object.values(ReportFormat)),
  },
  { closed: true },
);

/** Options come from plain JavaScript and from cdk8s.yaml too. `describe` words a fault in the caller's terms. */
export function validateOptions(
  options: unknown,
  describe: (fieldError: FieldError) => string,
): AvailabilityCheckOptions {
  try {
    return checked(optionFields, refuseConflicts)(options ?? {}, true);
  } catch (error) {
    throw error instanceof FieldError ? new InputError(describe(error)) : error;
  }
}
