// How the formats word the parts of a finding.
import type { Harm } from './losses';
import type { ReportedFinding } from './report';
import { ruleWithId } from '../rules/checks';

const HARM_NAMES: Readonly<Record<Harm, string>> = {
  'down-now': 'down now',
  'objective-missed': 'objective missed',
  'down-for-good': 'down until someone acts',
  'down-for-a-while': 'down for minutes',
  'short-of-pods': 'short of pods',
};

/** What an apply would break is not down now, and may be an object that has no pods. */
export function harmInWords({ rule, harm }: ReportedFinding): string | undefined {
  const { impact, differsByMessage } = ruleWithId(rule) ?? {};
  return impact === 'outage' || differsByMessage ? undefined : HARM_NAMES[harm as Harm];
}

/** Names come from files, and must not steer the terminal or start a line of their own. */
export function printable(text: string): string {
  const escape = (char: string): string => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return text.replace(/[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu, escape);
}

/** Where to look: the line that creates the construct, if that is known, and else the manifest's. */
export function placeOf({ source, file, line }: ReportedFinding): { file: string; line: number } {
  return source?.file === undefined ? { file, line } : { file: source.file, line: source.line ?? 1 };
}

/** A sentence for a finding that ties can decide. Empty for one that happens every time. */
export function oddsInWords({ odds = 1 }: ReportedFinding): string {
  if (odds >= 1) return '';
  const often =
    odds <= 0.5 ? `about 1 time in ${Math.round(1 / odds)}` : `about ${Math.round(odds * 100)}% of the time`;
  return `It depends on ties and races, and happened ${often}.`;
}

/** A sentence on what the finding means for its workload, unless its message has said that. */
function impactInWords({ impact, harm, message, because, missingPods }: ReportedFinding): string {
  // A message that counts the pods has said more than that they are too few.
  if (impact === undefined || (missingPods !== undefined && impact.startsWith('short of pods'))) return '';
  const isSaid =
    harm === 'down-for-good'
      ? /someone acts|stays down until/.test(message)
      : (because && message.includes(' is down ')) || message.includes(`it is ${impact.split(' if ')[0]}`);
  if (isSaid) return '';
  const [outcome, ...chain] = impact.split(': ');
  const start = impact.startsWith('down for') ? ", plus the pod's own start" : '';
  return `At worst it is ${[outcome + start, ...(because ? [] : chain)].join(': ')}.`;
}

/** The message, with the odds and the harm. */
export function causeOf(finding: ReportedFinding): string {
  return [finding.message, oddsInWords(finding), impactInWords(finding)].filter(Boolean).join(' ');
}

/** What stands before the remedy. */
export function remedyLabel({ fix }: ReportedFinding): string {
  return fix === undefined ? 'Fix' : 'Fix (proven)';
}

/** The group, the owner and the construct of a finding, where it has them. */
export function marksOf({ source, group, owner }: ReportedFinding): [label: string, value: string][] {
  const marks = Object.entries({ group, owner, construct: source?.path });
  return marks.filter((mark): mark is [string, string] => mark[1] !== undefined);
}
