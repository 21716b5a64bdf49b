import { idOfObject } from '../kinds/kind-info';
import type { SourcedObject } from '../kubernetes/objects';
import { IGNORE_ANNOTATION_PREFIX } from '../kubernetes/well-known';
import type { IgnoreEntry } from '../manifests/read-settings';
import type { ReportedFinding, UnusedSuppression } from '../report/report';
import { type Finding, Severity } from '../rules/finding';
import { groupBy } from '../support/collections';

/** The `ignore.cdk8s-ha/RULE` annotations of the objects, as entries. */
export function annotatedEntries(objects: readonly SourcedObject[], namespace: string): IgnoreEntry[] {
  return objects.flatMap(({ object, file, line }) =>
    Object.entries(object.metadata?.annotations ?? {})
      .filter(([key]) => key.startsWith(IGNORE_ANNOTATION_PREFIX))
      .map(([key, reason]) => ({
        rule: key.slice(IGNORE_ANNOTATION_PREFIX.length),
        object: idOfObject(object, namespace),
        reason,
        file,
        line,
      })),
  );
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

function accepts(entry: IgnoreEntry, { severity, object }: Finding): boolean {
  return (entry.severity !== 'warning' || severity === Severity.WARNING) && matchesPattern(entry.object, object);
}

/** Finds the annotations, and then the entries, that accept a finding. Only those with a star are tried on every one. */
export function suppressionFinder(
  annotations: readonly IgnoreEntry[],
  entries: readonly IgnoreEntry[],
): (finding: Finding) => IgnoreEntry[] {
  const annotationsOf = groupBy(annotations, ({ rule, object }) => `${rule} ${object}`);
  const keys = entries.map(({ rule, object }) => `${rule} ${object.includes('*') ? '*' : object}`);
  const places = groupBy([...keys.keys()], (place) => keys[place]);
  return (finding) => {
    const [exact, starred] = [finding.object, '*'].map((id) => `${finding.rule} ${id}`);
    const tried = [exact, starred].flatMap((key) => places.get(key) ?? []).sort((a, b) => a - b);
    const accepting = tried.map((place) => entries[place]).filter((entry) => accepts(entry, finding));
    return [...(annotationsOf.get(exact) ?? []), ...accepting];
  };
}

/** Marks the findings that an annotation or an entry accepts. An annotation's reason wins. */
export function suppress(
  findings: readonly Finding[],
  annotations: readonly IgnoreEntry[],
  entries: readonly IgnoreEntry[],
): { findings: ReportedFinding[]; unused: UnusedSuppression[] } {
  const unused = new Set([...annotations, ...entries]);
  const isAnnotation = new Set(annotations);
  const suppressionsOf = suppressionFinder(annotations, entries);
  const marked = findings.map((finding): ReportedFinding => {
    const matches = suppressionsOf(finding);
    if (matches.length === 0) return finding;
    for (const match of matches) unused.delete(match);
    const suppressedBy = isAnnotation.has(matches[0]) ? 'annotation' : 'entry';
    return { ...finding, suppressed: true, reason: matches[0].reason, suppressedBy };
  });
  return { findings: marked, unused: [...unused] as UnusedSuppression[] };
}
