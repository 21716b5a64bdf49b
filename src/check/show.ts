// Finds the one event that --show names, and what it does to each workload.
import { analyze } from '../analysis';
import type { Analysis, AnalysisInput } from '../analysis/result';
import { drillOfLoss, type FailureDomain, type LossKind, NODE_LOSS, SPOT_LOSS, ZONE_LOSS } from '../inventory/losses';
import { isLossName } from '../kubernetes/objectives';
import { labelValue } from '../kubernetes/selectors';
import { InputError } from '../manifests/input-error';
import { rankOfEvent } from '../report/event';
import type { ShownEvent } from '../report/model';
import { inOrderOf } from '../support/collections';
import { listed } from '../support/words';
import { quote } from '../validation/shape';
import { closestProp } from '../validation/spelling';

function refuse(show: string, why: string, choices: readonly string[] = []): never {
  const meant = closestProp(show, choices);
  const fix = meant === undefined ? `Give one of ${listed(choices)}.` : `Did you mean ${meant}?`;
  throw new InputError(`--show (show) is ${quote(show)}, but ${why}.${choices.length > 0 ? ` ${fix}` : ''}`);
}

/** The event in each loss that has it. There are none where its label was not drilled. */
function failuresNamed(show: string, { context, nodes, poolNodes }: Analysis): FailureDomain[] {
  const names = [...nodes, ...poolNodes].map(({ name }) => name);
  const name = show.replace(/^node=/, '');
  if (names.includes(name)) return [{ loss: NODE_LOSS, domain: name }];
  if (show === SPOT_LOSS.name) return [{ loss: SPOT_LOSS, domain: show }];
  if (!name.includes('=')) {
    refuse(show, 'no node has that name, and it is not spot or a KEY=VALUE such as zone=a', names);
  }
  if (!isLossName(show)) refuse(show, 'that is no label. Write KEY=VALUE, as kubectl get nodes --show-labels does');

  const [key, value] = show.split('=');
  const isZone = key === ZONE_LOSS.name || key === context.topologyKey;
  const values = new Set(context.nodes.flatMap((node) => (isZone ? node.zone : labelValue(node.labels, key)) ?? []));
  if (!values.has(value)) {
    const choices = [...values].sort().map((each) => `${key}=${each}`);
    refuse(show, `no node has that ${isZone ? 'zone' : 'label'}`, choices);
  }
  const hasIt = (loss: LossKind): boolean => (loss === ZONE_LOSS && isZone) || loss.name === key || loss.name === show;
  return context.losses.filter(hasIt).map((loss) => ({ loss, domain: value }));
}

export function eventShown(show: string, analysis: Analysis, input: AnalysisInput): ShownEvent {
  if (!analysis.drilled) refuse(show, 'there is no cluster to lose it from. Give --cluster, --nodes or --node-pools');
  const failures = failuresNamed(show, analysis);
  if (failures.length === 0) {
    // In a run of its own, so that to ask a question changes nothing else in the report.
    const alone = { ...input, losses: [...(input.losses ?? []), show], rules: [], withoutNeighbours: true };
    return eventShown(show, analyze({ ...alone, settings: { drills: [drillOfLoss(show)] } }), alone);
  }

  const [failure] = failures;
  const rows = [...analysis.groups, ...analysis.workloads].filter(({ isPlaceholder }) => !isPlaceholder);
  const touched = rows.flatMap((row) => {
    const outcomes = row.outcomes === undefined ? [] : failures.map(row.outcomes.in);
    // Objectives may name the same nodes in several ways, and one that is missed counts.
    const [outcome] = inOrderOf(outcomes, (each) => [rankOfEvent(row, each)]);
    const keepsAll = outcome && Math.min(outcome.survivors, outcome.recovered) === row.running;
    return outcome === undefined || (keepsAll && outcome.outageSeconds === 0) ? [] : { row, outcome };
  });
  return {
    failure,
    touched: inOrderOf(touched, ({ row, outcome }) => [rankOfEvent(row, outcome), -outcome.outageSeconds]),
    undrilled: rows.filter(({ outcomes }) => outcomes === undefined),
  };
}
