// Gives a report's findings their fixes, and writes the Component. It is loaded only by a run that needs it.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Maker } from './sources';
import { writeFiles } from './write-files';
import { identityOf } from '../analysis/identity';
import { searchFixes } from '../fixes';
import { componentOf, WRITTEN_BY } from '../fixes/component';
import { COMPONENT_FILE, NEW_OBJECTS_FILE } from '../fixes/component-files';
import { adviceWithoutFix, fixOf, planInWords } from '../fixes/describe';
import { type Checked, isOnlyEdits, objectsOf, type Plan } from '../fixes/plan';
import { propsOf } from '../fixes/props';
import type { SearchOptions } from '../fixes/reruns';
import type { SearchResult } from '../fixes/search';
import { fixTogether } from '../fixes/together';
import { isReported } from '../inventory/workload';
import { InputError } from '../manifests/input-error';
import type { ReportedFinding } from '../report/report';
import { ruleWithId } from '../rules/checks';
import { type Finding, Severity } from '../rules/finding';
import { counted, listed } from '../support/words';

export interface FixRequest extends SearchOptions {
  readonly base: Checked;

  /** The findings of an analysis that nothing suppresses and no baseline knows. */
  readonly countingIn: (state: Checked) => Finding[];
  readonly makerOf?: (id: string) => Maker | undefined;
  readonly fixesDir?: string;
}

type Amendment = Pick<ReportedFinding, 'remedy' | 'fix'>;

export interface Fixed {
  /** For each finding that counts, what to put in place of its own fields. */
  readonly amendments: ReadonlyMap<Finding, Amendment>;
  readonly notes: readonly string[];
}

/** Props are of use only where one construct of ours made all that the plan changes. */
function propsFor(plan: Plan, { object }: Finding, { base, makerOf }: FixRequest): string | undefined {
  const { type, source, givenProps } = makerOf?.(object) ?? {};
  if (type === undefined || objectsOf(plan).some((id) => makerOf!(id)?.source.path !== source!.path)) {
    return undefined;
  }
  const objects = [object, ...objectsOf(plan)];
  const workload = base.analysis.context.workloads
    .filter(isReported)
    .find(({ subject }) => objects.includes(subject.id));
  return propsOf(plan, type, workload, givenProps);
}

function amendmentOf(finding: Finding, result: SearchResult, request: FixRequest): Amendment {
  const { plan, cutShort } = result;
  if (plan === undefined) {
    const hadLessEffort = finding.severity === Severity.WARNING && !request.warningsMatter;
    return { remedy: adviceWithoutFix(finding, result, hadLessEffort) };
  }
  const props = propsFor(plan, finding, request);
  return {
    remedy: planInWords(plan, finding, request.base, cutShort),
    fix: { ...fixOf(plan, request.base), ...(props && { props }) },
  };
}

/** Only what an earlier run wrote is replaced. */
function refuseOthersFiles(folder: string): void {
  for (const file of [COMPONENT_FILE, NEW_OBJECTS_FILE].map((name) => join(folder, name))) {
    if (existsSync(file) && !readFileSync(file, 'utf8').startsWith(WRITTEN_BY)) {
      throw new InputError(`${file}: the fixes would overwrite this file. Give them a folder of their own.`);
    }
  }
}

/** Returns a note on what the Component does. */
function writeComponent(folder: string, results: ReadonlyMap<Finding, SearchResult>, request: FixRequest): string {
  const { plan, left } = fixTogether(request.base, results, request.countingIn, request);
  const { files, remarks } = componentOf(plan, request.base);
  writeFiles([NEW_OBJECTS_FILE, COMPONENT_FILE].map((name) => [join(folder, name), files.get(name)]));

  const remaining = listed([...new Set(left.map(({ rule, object }) => `${rule} on ${object}`))]);
  const outcome = left.length === 0 ? 'no finding is left' : `this is left: ${remaining}`;
  const needsMore = [...results.values()].some(({ plan: own }) => own !== undefined && !isOnlyEdits(own));
  const known = new Set(request.base.analysis.findings.map(identityOf));
  const uncovers = left.some((finding) => !known.has(identityOf(finding)));
  return [
    `The kustomize Component in ${folder} has ${counted(plan.edits.length, 'edit')}, proven together.`,
    `With it, ${outcome}.`,
    ...(needsMore && left.length > 0 ? ['A Component cannot add nodes or restart pods.'] : []),
    ...(uncovers ? ['It holds only edits that this report shows: check its output for the fixes to what is new.'] : []),
    ...remarks,
  ].join(' ');
}

export function fixFindings(asked: FixRequest): Fixed {
  const { base, countingIn, fixesDir, makerOf } = asked;
  // A Placement's workloads are others' programs.
  const isBuiltForSeveral = (id: string): boolean => ![undefined, 'Placement'].includes(makerOf?.(id)?.type);
  const request = { ...asked, isBuiltForSeveral };
  if (fixesDir !== undefined) refuseOthersFiles(fixesDir);

  // What the check leaves out is no fault, and has no fix.
  const targets = countingIn(base).filter(({ rule }) => !ruleWithId(rule)?.isCoverageGap);
  const results = searchFixes(base, targets, request);
  return {
    amendments: new Map([...results].map(([finding, result]) => [finding, amendmentOf(finding, result, request)])),
    notes: fixesDir === undefined ? [] : [writeComponent(fixesDir, results, request)],
  };
}
