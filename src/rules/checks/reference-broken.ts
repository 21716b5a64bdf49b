import type { Subject } from '../../inventory/catalog';
import { groupBy } from '../../support/collections';
import { Severity } from '../finding';
import { needsInBase, needsInCluster } from '../references/of-needs';
import { objectsOfPods, portsOfProbes, volumesOfPods } from '../references/of-pods';
import { backends, portsOfServices } from '../references/of-traffic';
import type { Reference, ReferenceKind } from '../references/reference';
import type { Advice, Problem, Rule, RuleContext } from '../rule';

const MAY_BE_MADE = 'What the check could not read may make it.';

/** Who names what, by which field. */
const REFERENCES: readonly ReferenceKind[] = [
  objectsOfPods,
  volumesOfPods,
  portsOfProbes,
  portsOfServices,
  backends,
  needsInCluster,
  needsInBase,
];

/** Of these, whatever is `absent` counts. Of the others, only what a change breaks does. */
const NEED_NO_BASE = [volumesOfPods, needsInCluster];

function adviceOn({ by, target, effect, remedy, isMinor }: Reference, state: string, doubt?: string): Advice {
  return {
    message: `${by} names ${target}, which ${state}, so ${effect}.${doubt ? ` ${doubt}` : ''}`,
    remedy,
    ...((isMinor || doubt !== undefined) && { severity: Severity.WARNING }),
  };
}

/** For a reference that the change writes. It is an error only where it takes the place of one that held. */
function judgeNew(
  reference: Reference,
  subject: Subject,
  kind: ReferenceKind,
  context: RuleContext,
): Advice | undefined {
  const { catalog } = context.before!;
  const previous = catalog.findById(subject.id);
  const earlier = previous === undefined ? [] : kind(previous, context);
  if (earlier.some(({ target }) => target === reference.target)) return undefined;
  const kept = new Set(kind(subject, context).map(({ target }) => target));
  const replaces = earlier.some((each) => !kept.has(each.target) && each.presenceIn(catalog) === 'found');
  return adviceOn(reference, 'is not there', reference.doubt?.() ?? (replaces ? undefined : ''));
}

function judge(reference: Reference, subject: Subject, kind: ReferenceKind, context: RuleContext): Advice | undefined {
  const { before, catalog } = context;
  const presence = reference.presenceIn(catalog);
  if (NEED_NO_BASE.includes(kind)) {
    const isOthersOwn = !subject.reported && reference.presenceIn(before!.catalog) !== 'found';
    return presence === 'absent' && !isOthersOwn ? adviceOn(reference, 'is not there') : undefined;
  }
  if (presence === 'found' || presence === 'unknown') return undefined;
  if (reference.presenceIn(before!.catalog) === 'found') {
    const isUnsure = presence === 'unlisted' && before!.mayLackWorkloads;
    return adviceOn(reference, 'the change removes', isUnsure ? MAY_BE_MADE : undefined);
  }
  return presence === 'absent' ? judgeNew(reference, subject, kind, context) : undefined;
}

function problemsWith(kind: ReferenceKind, context: RuleContext): Problem[] {
  const { before, catalog } = context;
  if (before === undefined && !NEED_NO_BASE.includes(kind)) return [];
  // A change can break a reference of anyone's.
  return (before === undefined ? catalog.subjects : catalog.everySubject).flatMap((subject) =>
    [...groupBy(kind(subject, context), ({ target }) => target).values()].flatMap(([reference]) => {
      const advice = judge(reference, subject, kind, context);
      return advice === undefined ? [] : { ...advice, subject };
    }),
  );
}

export const referenceBroken: Rule = {
  id: 'reference-broken',
  severity: Severity.ERROR,
  impact: 'missing-pods',
  summary: 'An object names something that must be there, and is not.',
  differsByMessage: true,
  check: (context) => REFERENCES.flatMap((kind) => problemsWith(kind, context)),
};
