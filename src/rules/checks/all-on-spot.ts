import { SPOT_LOSS } from '../../inventory/losses';
import { membersOf, type Workload } from '../../inventory/workload';
import { requiredNodeTerms } from '../../kubernetes/node-selection';
import { meetsRequirement } from '../../kubernetes/selectors';
import { SPOT_LABELS, type SpotLabel, spotLabelsIn } from '../../kubernetes/spot';
import type { Requirement } from '../../kubernetes/types';
import { verbFor } from '../crowding';
import { offSpotOffer } from '../edits/objectives';
import { Severity } from '../finding';
import { eachDrilled, oddsOf, type Rule } from '../rule';

/** What providers' labels say on the nodes that are not spot nodes. */
const OTHER_CAPACITY = ['on-demand', 'ON_DEMAND', 'standard', 'regular', 'false'];
const SAYS_SPOT = /(^|[^a-z])(spot|preemptible)/i;

function wantsSpot(requirement: Requirement, labels: readonly SpotLabel[]): boolean {
  const { key, operator, values = [] } = requirement;
  const spot = labels.find(([each]) => each === key);
  // A team's own label, such as `pool: batch-spot`, asks for them too.
  if (spot === undefined) return operator === 'In' && values.every((value) => SAYS_SPOT.test(value));
  if (operator === 'Exists') return SAYS_SPOT.test(key) || key.endsWith('scalesetpriority');
  const rulesOut = (value: string): boolean => !meetsRequirement(requirement, value);
  const others = operator === 'In' ? OTHER_CAPACITY.every(rulesOut) : OTHER_CAPACITY.some(rulesOut);
  const saysSpot = (value: string): boolean => value === spot[1] || SAYS_SPOT.test(`${key} ${value}`);
  return others && (operator === 'In' ? values.some(saysSpot) : !rulesOut(spot[1]));
}

/** A toleration only allows them. A selector, a requirement or a preference asks. */
function asksForSpot({ spec }: Workload, labels: readonly SpotLabel[]): boolean {
  const preferred = spec.affinity?.nodeAffinity?.preferredDuringSchedulingIgnoredDuringExecution ?? [];
  const terms = [...(requiredNodeTerms(spec) ?? []), ...preferred.map(({ preference }) => preference)];
  return [
    ...Object.entries(spec.nodeSelector ?? {}).map(([key, value]): Requirement => ({
      key,
      operator: 'In',
      values: [value],
    })),
    ...terms.flatMap(({ matchExpressions = [] }) => matchExpressions),
  ].some((requirement) => wantsSpot(requirement, labels));
}

export const allOnSpot: Rule = {
  id: 'all-on-spot',
  severity: Severity.WARNING,
  summary: 'Two or more replicas all run on spot nodes, without having asked for that.',
  needsDrills: true,
  impact: 'loss',
  check: eachDrilled((unit, result, context) => {
    const pods = result.start.nodes.length;
    if (pods < 2 || result.losses.get(SPOT_LOSS)?.fewestSurvivors.survivors !== 0) return undefined;
    // With an objective for this loss, its owner has said what is acceptable.
    const hasObjective = context.objectives.byUnit.get(unit)?.some(({ loss }) => loss === SPOT_LOSS.name);
    const labels = [...SPOT_LABELS, ...result.start.nodes.flatMap((node) => spotLabelsIn(node.labels))];
    if (hasObjective || membersOf(unit).every((member) => asksForSpot(member, labels))) return undefined;
    return {
      message: `All ${pods} pods ${verbFor(unit)} on spot nodes, which the cloud may take away together, whatever a budget says.`,
      remedy: 'Keep some pods on other nodes. If spot nodes are meant, select or prefer them.',
      loss: SPOT_LOSS.name,
      odds: oddsOf(result, ({ losses }) => losses.get(SPOT_LOSS)?.survivors === 0),
      offer: () => offSpotOffer(unit, context),
    };
  }),
};
