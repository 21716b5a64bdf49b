import { type AvailabilityCheckOptions, FailOn, ReportFormat } from './options';
import { RULES } from '../analysis';
import { DNS_LABEL } from '../kubernetes/names';
import { parseVersion } from '../kubernetes/version';
import { InputError } from '../manifests/input-error';
import { ignoreEntry, nodePool } from '../manifests/read-settings';
import { checked, listOf, FieldError, nonEmptyText, oneOf, quote, text } from '../validation/shape';
import { struct } from '../validation/struct';

export const RULE_IDS = RULES.map(({ id }) => id);

// A number will not do: YAML and JavaScript both read 1.30 as 1.3.
const kubernetesVersion = checked(text, (version) => {
  if (parseVersion(version) === undefined) {
    throw new FieldError(`must be a version such as 1.31 or v1.31.9+k3s1, but is ${quote(version)}.`);
  }
});

const namespace = checked(text, (name) => {
  if (!DNS_LABEL.test(name)) {
    throw new FieldError(
      `must be a namespace's name, in lower-case letters, digits and dashes, but is ${quote(name)}.`,
    );
  }
});

const checkOptions = struct<AvailabilityCheckOptions>(
  {
    nodesFile: nonEmptyText,
    podsFile: nonEmptyText,
    nodePools: listOf(nodePool),
    nodePoolsFile: nonEmptyText,
    namespace,
    topologyKey: nonEmptyText,
    kubernetesVersion,
    ignore: listOf(ignoreEntry(RULE_IDS)),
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
    return checkOptions(options ?? {}, true);
  } catch (error) {
    throw error instanceof FieldError ? new InputError(describe(error)) : error;
  }
}
