import { layoutOf } from '../kinds';
import { nameOf } from '../kinds/kind-info';
import { valueAt } from '../kinds/layout';
import type { SourcedObject } from '../kubernetes/objects';
import { IGNORE_ANNOTATION_PREFIX } from '../kubernetes/well-known';
import { InputError } from '../manifests/input-error';
import type { IgnoreEntry } from '../manifests/read-settings';
import type { ReportedFinding, UnusedSuppression } from '../report/report';
import type { Finding } from '../rules/finding';
import { quote } from '../validation/shape';

const ignoreKeys = (annotations: object | undefined): string[] =>
  Object.keys(annotations ?? {}).filter((key) => key.startsWith(IGNORE_ANNOTATION_PREFIX));

/** The `ignore.cdk8s-ha/RULE` annotations of the objects, as entries. */
export function annotatedEntries(
  objects: readonly SourcedObject[],
  namespace: string,
  ruleIds: readonly string[],
  note: (text: string) => void,
): IgnoreEntry[] {
  return objects.flatMap(({ object, file, line }) => {
    const { annotations = {}, namespace: own = namespace } = object.metadata ?? {};
    const subject = `${object.kind} ${nameOf(object)}`;
    const podMetadata = layoutOf(object)?.podLabels?.slice(0, -1) ?? [];
    for (const key of podMetadata.length > 1 ? ignoreKeys(valueAt(object, [...podMetadata, 'annotations'])) : []) {
      if (!(key in annotations)) {
        note(`${file}:${line}: ${key} has no effect on the pod template. Move it to the metadata of ${subject}.`);
      }
    }
    return ignoreKeys(annotations).map((key) => {
      const rule = key.slice(IGNORE_ANNOTATION_PREFIX.length);
      if (!ruleIds.includes(rule)) {
        throw InputError.at(
          file,
          line,
          `${subject}: the annotation ${quote(key)} names no rule. The rules are ${ruleIds.join(', ')}.`,
        );
      }
      if (annotations[key].trim() === '') {
        throw InputError.at(file, line, `${subject}: the annotation ${key} needs a reason as its value.`);
      }
      return { rule, object: `${object.kind}/${own}/${nameOf(object)}`, reason: annotations[key], file, line };
    });
  });
}

/** Without a regular expression, which many stars would make slow. */
function matchesPattern(pattern: string, text: string): boolean {
  const [first, ...parts] = pattern.split('*');
  const last = parts.pop();
  if (last === undefined) return pattern === text;
  let from = first.length;
  for (const part of parts) {
    const at = text.indexOf(part, from);
    if (at < 0) return false;
    from = at + part.length;
  }
  return text.startsWith(first) && text.endsWith(last) && from <= text.length - last.length;
}

export interface Suppressed {
  readonly findings: ReportedFinding[];
  readonly annotated: ReadonlySet<ReportedFinding>;
  readonly unused: UnusedSuppression[];
}

/** Marks the findings that an annotation or an entry accepts. An annotation's reason wins. */
export function suppress(
  findings: readonly Finding[],
  annotations: readonly IgnoreEntry[],
  entries: readonly IgnoreEntry[],
): Suppressed {
  const unused = new Set([...annotations, ...entries]);
  const annotated = new Set<ReportedFinding>();
  const marked = findings.map((finding): ReportedFinding => {
    const own = annotations.filter(({ rule, object }) => rule === finding.rule && object === finding.object);
    const matches = [
      ...own,
      ...entries.filter(({ rule, object }) => rule === finding.rule && matchesPattern(object, finding.object)),
    ];
    if (matches.length === 0) return finding;
    matches.forEach((match) => unused.delete(match));
    const reported = { ...finding, suppressed: true, reason: matches[0].reason };
    if (own.length > 0) annotated.add(reported);
    return reported;
  });
  return { findings: marked, annotated, unused: [...unused] };
}
