import { displayName } from './files';
import { InputError } from './input-error';
import { objectId } from '../kubernetes/objects';
import { isMapping } from '../support/values';
import { FieldError, flag, integer, listOf, mapOf, nonEmptyText, oneOf, Shape, text } from '../validation/shape';
import { Fields, struct } from '../validation/struct';
import { fit } from './shapes/fit';
import { readDocuments, type ReadOptions } from './syntax/documents';
import { PropsOf } from '../validation/props';

function share(value: unknown): number {
  if (typeof value === 'number' && value >= 0 && value <= 1) return value;
  throw new FieldError('must be a number from 0 to 1.');
}

/** A `struct` whose type follows from its fields. */
function record<F extends Fields, R extends keyof F & string>(required: R[], fields: F) {
  return struct<Record<string, unknown>>(fields, { required }) as Shape<PropsOf<F> & Required<Pick<PropsOf<F>, R>>>;
}

const finding = record(['rule', 'severity', 'object'], {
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
  cause: text,
  group: text,
});

const loss = record(['loss', 'survivors', 'recovered'], {
  loss: text,
  worst: text,
  survivors: integer(0),
  recovered: integer(0),
  outageSeconds: integer(0),
  recoverySeconds: integer(0),
});

const objective = record(['loss', 'keep'], { loss: text, keep: integer(0), recoverWithinSeconds: integer(0) });

const rows = listOf(
  record(['kind', 'namespace', 'name', 'replicas'], {
    kind: text,
    namespace: text,
    name: text,
    replicas: integer(0),
    running: integer(0),
    recovered: mapOf(integer(0)),
    losses: listOf(loss),
    objectives: listOf(objective),
    members: listOf(text),
  }),
);

const report = record(['findings'], { findings: listOf(finding), workloads: rows, daemonSets: rows, groups: rows });
type Stored = ReturnType<typeof report>;

const ON_A_ZONE = ['quorum-lost', 'zone-loss-unrecovered'];

/** The format lets a finding lack its `loss` and, where it has no fingerprint, its `missingPods`. The rule and the row give both. */
function completed({ findings, workloads = [] }: Stored): Stored['findings'] {
  const byId = new Map(workloads.map((row) => [objectId(row.kind, row.namespace, row.name), row]));
  return findings.map((each) => {
    const isOnZone = ON_A_ZONE.includes(each.rule);
    const { replicas = 0, running = replicas, recovered = {} } = byId.get(each.object) ?? {};
    const missingPods = replicas - Math.min(running, ...(isOnZone ? Object.values(recovered) : []));
    const lacksCount = each.fingerprint === undefined && (isOnZone || each.rule === 'pods-pending') && missingPods > 0;
    return { ...each, ...(isOnZone && { loss: each.loss ?? 'zone' }), ...(lacksCount && { missingPods }) };
  });
}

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
  const stored = fit(document, report, false, () => 'baseline');
  return { ...stored, findings: completed(stored) } as T;
}
