import { Change, type ChangeProps } from './change';
import { fixedAmong, isMoreFrequent, type Standing } from './comparison';
import { identityOf } from './identity';
import { harmToNeighbours } from './neighbours';
import { prune, removalsOf } from './prune';
import { renamesAmong } from './renames';
import { Resolved } from './resolved';
import type { AgainstBase, Analysis, AnalysisInput, Earlier, Judged, Side } from './result';
import { stuckRolloutsOf } from './rollouts';
import { inInputOrder } from './side';
import { Catalog } from '../inventory/catalog';
import { isJudged } from '../inventory/workload';
import type { Before } from '../rules/before';
import { RULES } from '../rules/checks';
import type { Finding } from '../rules/finding';

export { RULES };

function beforeOf(input: AnalysisInput): Before | undefined {
  const { base, start, audit, pods, namespace, mayLack } = input;
  if (audit || (base === undefined && start !== 'live')) return undefined;
  const catalog = new Catalog({ ...input, objects: base ?? [] });
  return { catalog, pods, namespace, mayLackWorkloads: mayLack?.has('workloads') ?? false };
}

function earlierOf(input: AnalysisInput): Earlier {
  const { base = [], baseMayLack = input.mayLack } = input;
  const alone = { ...input, objects: base, mayLack: baseMayLack, restart: undefined };
  return {
    alone: new Resolved(alone),
    withNeighbours: new Resolved({ ...alone, withNeighbours: true }),
    runs: new Map(),
  };
}

/** The base's findings that are gone, but for those that went with their object or by chance. */
function fixedBy({ after, earlier, blame, seeds }: Change, { severities }: AnalysisInput): Finding[] {
  const judgedIn = ({ context }: Side): Set<string> =>
    new Set(context.workloads.filter(isJudged).map(({ subject }) => subject.id));
  const [running, ran] = [after, earlier].map(judgedIn);
  const isMended = (finding: Finding): boolean => {
    const { object, odds = 1 } = finding;
    const [is, was] = [after, earlier].map(({ context }) => context.catalog.findById(object) !== undefined);
    if ((was && !is) || (ran.has(object) && !running.has(object))) return false;
    return odds === 1 || isMoreFrequent(finding, undefined, seeds.length);
  };
  return fixedAmong(blame.gone.filter(isMended), after, severities);
}

/** The findings that only a look at both sides gives. Each stands in place of its like in the manifests' own run. */
function ofBothSides(change: Change, props: ChangeProps): Judged[] {
  const { base, withoutNeighbours } = props.after;
  if (props.before === undefined) return [];
  const outages = [...change.outagesAdded()];
  return [
    ...outages.map(([finding, problem]): Judged => ({ finding, problem, standing: { state: 'new' } })),
    ...(base === undefined ? [] : stuckRolloutsOf(change, props)),
    ...(withoutNeighbours ? [] : harmToNeighbours(props, change.after)),
  ];
}

function againstBase(change: Change, added: readonly Judged[], input: AnalysisInput): AgainstBase {
  const standings = new Map<Finding, Standing>(change.blame.standings);
  for (const { finding, standing } of added) standings.set(finding, standing);
  const counting = new Set(added.map(({ finding }) => identityOf(finding)));
  const byChance = change.blame.byChance.filter((finding) => !counting.has(identityOf(finding)));
  return { standings, fixed: fixedBy(change, input), byChance };
}

/** Runs the drills, and then every rule. */
export function analyze(input: AnalysisInput): Analysis {
  const { base, earlier = earlierOf(input) } = input;
  const removed = removalsOf(base ?? [], input);
  const renames = renamesAmong(removed, base ?? [], input);
  const props = { after: prune(input, removed, renames), earlier, renames, before: beforeOf(input) };
  const change = new Change(props);

  const added = ofBothSides(change, props);
  const replaced = new Set(added.map(({ finding }) => identityOf(finding)));
  const kept = [...change.after.problems].filter(([finding]) => !replaced.has(identityOf(finding)));
  const all = [...added.map(({ finding, problem }) => [finding, problem] as const), ...kept];
  const problems = inInputOrder(new Map(all), input);
  return {
    ...change.after,
    findings: [...problems.keys()],
    problems,
    removed,
    earlier,
    droppedObjectives: change.droppedObjectives,
    againstBase: base && (() => againstBase(change, added, input)),
  };
}
