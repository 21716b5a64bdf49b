import { RULES } from '../analysis';
import { findingsOf } from '../analysis/findings';
import type { Analysis, AnalysisInput } from '../analysis/result';
import type { Checked } from '../fixes/plan';
import type { ExceptedError, ReportedFinding } from '../report/report';
import { counts } from '../report/verdict';
import { objectiveMissed } from '../rules/checks/objective-missed';
import { Severity } from '../rules/finding';
import { isError } from '../rules/rule';

function excepted({ rule, object, message, reason }: ReportedFinding, excuse: string): ExceptedError {
  return { rule, object, message, excuse, ...(reason !== undefined && { reason }) };
}

/** The errors that rules would have given, had the options not lowered them or switched them off. */
function silenced({ context }: Analysis, input: AnalysisInput): ExceptedError[] {
  const { severities = {} } = input;
  const isEased = (rule: string): boolean => severities[rule] === 'off' || severities[rule] === Severity.WARNING;
  if (!Object.keys(severities).some(isEased)) return [];
  return [...findingsOf(context, RULES, { ...input, severities: {} }).keys()]
    .filter((finding) => isError(finding) && isEased(finding.rule))
    .map((finding) => excepted(finding, severities[finding.rule] === 'off' ? 'off' : 'lowered'));
}

/** The objectives that workloads are exempt from, and would miss. */
function exempted({ context }: Analysis): ExceptedError[] {
  return [...context.objectives.waived].flatMap(([unit, objectives]) => {
    const ifBound = { ...context, objectives: { ...context.objectives, byUnit: new Map([[unit, objectives]]) } };
    return objectiveMissed.check(ifBound).map(({ subject, message, loss }) => {
      const { reason } = objectives.find((each) => each.loss === loss)!;
      return { rule: objectiveMissed.id, object: subject.id, message, excuse: 'exempt', reason };
    });
  });
}

/** The errors that do not fail the check. */
export function exceptionsOf(findings: readonly ReportedFinding[], { input, analysis }: Checked): ExceptedError[] {
  const accepted = findings.filter((finding) => isError(finding) && !counts(finding));
  return [
    ...accepted.map((finding) => excepted(finding, finding.suppressed ? 'suppressed' : 'known')),
    ...exempted(analysis),
    ...silenced(analysis, input),
  ];
}
