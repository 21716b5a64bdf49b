import { RULES } from '../analysis';
import { findingsOf } from '../analysis/findings';
import type { Analysis, AnalysisInput } from '../analysis/result';
import type { ExceptedError, ReportedFinding } from '../report/report';
import { counts } from '../report/verdict';
import { type Finding, Severity } from '../rules/finding';

const isError = ({ severity }: Finding): boolean => severity === Severity.ERROR;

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

/** The errors that do not fail the check. */
export function exceptionsOf(
  findings: readonly ReportedFinding[],
  analysis: Analysis,
  input: AnalysisInput,
): ExceptedError[] {
  const accepted = findings.filter((finding) => isError(finding) && !counts(finding));
  return [
    ...accepted.map((finding) => excepted(finding, finding.suppressed ? 'suppressed' : 'known')),
    ...silenced(analysis, input),
  ];
}
