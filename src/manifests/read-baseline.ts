import { displayName } from './files';
import { InputError } from './input-error';
import { isMapping } from '../support/values';
import { FieldError, flag, integer, listOf, mapOf, nonEmptyText, oneOf, text } from '../validation/shape';
import { struct } from '../validation/struct';
import { fit } from './shapes/fit';
import { readDocuments, type ReadOptions } from './syntax/documents';

function share(value: unknown): number {
  if (typeof value === 'number' && value >= 0 && value <= 1) return value;
  throw new FieldError('must be a number from 0 to 1.');
}

const finding = struct(
  {
    rule: nonEmptyText,
    severity: oneOf('error', 'warning'),
    object: nonEmptyText,
    file: text,
    line: integer(0),
    message: text,
    remedy: text,
    fingerprint: text,
    missingPods: integer(0),
    odds: share,
    suppressed: flag,
    loss: text,
    group: text,
  },
  { required: ['rule', 'severity', 'object'] },
);

const loss = struct(
  {
    loss: text,
    worst: text,
    survivors: integer(0),
    recovered: integer(0),
    outageSeconds: integer(0),
    recoverySeconds: integer(0),
  },
  { required: ['loss', 'survivors', 'recovered'] },
);

const objective = struct(
  { loss: text, keep: integer(0), recoverWithinSeconds: integer(0) },
  { required: ['loss', 'keep'] },
);

const rows = listOf(
  struct(
    {
      kind: text,
      namespace: text,
      name: text,
      replicas: integer(0),
      running: integer(0),
      recovered: mapOf(integer(0)),
      losses: listOf(loss),
      objectives: listOf(objective),
      members: listOf(text),
    },
    { required: ['kind', 'namespace', 'name', 'replicas'] },
  ),
);

const report = struct(
  { findings: listOf(finding), workloads: rows, daemonSets: rows, groups: rows },
  { required: ['findings'] },
);

/** What a comparison reads of an earlier JSON report. The caller has its type. */
export function readBaseline<T>(path: string, options: ReadOptions): T {
  const [document, second] = readDocuments(path, options);
  const version = isMapping(document?.value) ? document.value.formatVersion : undefined;
  if (version === undefined || second !== undefined) {
    throw new InputError(`${displayName(path)}: is not one JSON report. Make it with: cdk8s-ha check --format json`);
  }
  if (version !== 1) {
    throw InputError.at(
      document.file,
      document.lineOf(['formatVersion']),
      'this report is in a format that this version cannot read. Make it again.',
    );
  }
  return fit(document, report, false, () => 'baseline') as T;
}
