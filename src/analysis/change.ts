// The two sides of a change: the cluster with the manifests, and the cluster with the base or else as it is.
import { blame, type Blame, type Sides } from './blame';
import type { Results } from './comparison';
import { droppedObjectives } from './dropped-objectives';
import { identityOf } from './identity';
import { outagesAdded } from './outages';
import { renamed } from './renames';
import { Resolved } from './resolved';
import type { AnalysisInput, Earlier, Side } from './result';
import { analyzeSide } from './side';
import { schedulesAlike } from '../inventory/live/scheduling-fields';
import { drillOfLoss } from '../inventory/losses';
import type { Workload } from '../inventory/workload';
import type { ObjectiveSpec } from '../kubernetes/objectives';
import type { Before } from '../rules/before';
import { ruleWithId } from '../rules/checks';
import { type Finding, Severity } from '../rules/finding';
import type { Problem } from '../rules/rule';
import { cached, groupBy } from '../support/collections';

/** With fewer orders, an outage can show in all of them by chance. */
const ORDERS_FOR_CERTAINTY = 20;

export interface ChangeProps {
  /** Without what the change prunes. */
  readonly after: AnalysisInput;

  readonly earlier: Earlier;
  readonly renames: ReadonlyMap<string, string>;
  readonly before?: Before;

  /** Which findings are compared. The default is all. */
  readonly isCompared?: (finding: Finding) => boolean;
}

export function workloadsById({ context }: Side): Map<string, Workload[]> {
  return groupBy(context.workloads, ({ subject }) => subject.id);
}

function touchesBetween(before: Side, after: Side, renames: ReadonlyMap<string, string>): Sides['touches'] {
  const newNames = new Set(renames.values());
  const [earlier, later] = [before, after].map(workloadsById);
  const isAlike = (a: Workload, b: Workload | undefined): boolean => {
    // The label of the revision is the check's own.
    const templateOf = ({ set, spec }: Workload) => ({ labels: set.template.metadata?.labels ?? {}, spec });
    return a.replicas === b?.replicas && schedulesAlike(templateOf(a), templateOf(b));
  };
  return (id) => {
    const [was, is] = [before, after].map(({ context }) => context.catalog.findById(id)?.fromCluster === false);
    if (is && !was) return newNames.has(id) ? 'altered' : 'added';
    return later.get(id)?.some((each, index) => !isAlike(each, earlier.get(id)?.[index])) ? 'altered' : undefined;
  };
}

/** The earlier side is run only when something is asked of it. */
export class Change {
  public readonly after: Side;

  /** Both sides have the same orders, so that manifests that are the same give the same results. */
  public readonly seeds: readonly number[];
  public readonly droppedObjectives: ReadonlyMap<string, readonly ObjectiveSpec[]> = new Map();
  private readonly sides: Record<'after' | 'before', Resolved<AnalysisInput>>;
  private blamed?: Blame;

  constructor(private readonly props: ChangeProps) {
    const { after, earlier } = props;
    this.sides = { after: new Resolved(after), before: after.withNeighbours ? earlier.withNeighbours : earlier.alone };
    if (after.base !== undefined) {
      this.droppedObjectives = droppedObjectives(this.sides.before.inventory(), this.sides.after.inventory());
    }
    if (this.droppedObjectives.size > 0) {
      this.sides.after = new Resolved({ ...after, keptObjectives: this.droppedObjectives });
    }
    this.after = analyzeSide(this.sides.after, props.before);
    this.seeds = this.after.context.seeds ?? [];
  }

  public get earlier(): Side {
    const { earlier, after } = this.props;
    const key = `${after.withNeighbours} ${this.seeds}`;
    return cached(earlier.runs, key, () => this.run('before', this.seeds));
  }

  public get blame(): Blame {
    const { after, renames } = this.props;
    const again: Sides['again'] = (side, seeds, loss) => this.comparable(this.run(side, seeds, loss));
    this.blamed ??= blame({
      after: this.comparable(this.after),
      before: this.comparable(this.earlier),
      orders: this.seeds.length,
      again: after.settings?.seeds === undefined ? again : undefined,
      touches: touchesBetween(this.earlier, this.after, renames),
    });
    return this.blamed;
  }

  /** The first for each workload or group, of those for which no other finding speaks, on it or on their cause. */
  public outagesAdded(): Map<Finding, Problem> {
    const { after, isCompared = () => true } = this.props;
    if (after.base === undefined || !this.after.drilled) return new Map();
    const earlier = (): Results => this.comparable(this.earlier);
    const found = outagesAdded(this.after.context, earlier, after);
    const outages = [...found.keys()].filter(isCompared);
    const byObject = groupBy(this.after.findings.filter(isCompared), ({ object }) => object);
    const isTold = (outage: Finding, object: string): boolean =>
      byObject.get(object)?.some((other) => this.speaksFor(other, outage)) ?? false;
    const goingDown = new Set(outages.map(({ object }) => object));
    let untold = outages.filter((outage) => {
      const cause = outage.because?.at(-1);
      const isOfAnother = cause !== undefined && cause !== outage.object;
      return !isTold(outage, outage.object) && !(isOfAnother && (goingDown.has(cause) || isTold(outage, cause)));
    });
    if (untold.length > 0 && this.seeds.length < ORDERS_FOR_CERTAINTY && after.settings?.seeds === undefined) {
      const { context } = this.run('after', [...Array(ORDERS_FOR_CERTAINTY).keys()]);
      const certain = new Set([...outagesAdded(context, earlier).keys()].map(identityOf));
      untold = untold.filter((outage) => certain.has(identityOf(outage)));
    }
    return new Map([...groupBy(untold, ({ object }) => object).values()].map(([first]) => [first, found.get(first)!]));
  }

  /** Whether a finding tells of an outage too, and either fails the check for it or accepts it. */
  private speaksFor(finding: Finding, outage: Finding): boolean {
    const { rule, severity, loss = outage.loss } = finding;
    const { impact } = ruleWithId(rule) ?? {};
    if (impact === undefined) return false;
    if (this.props.after.isSuppressed?.(finding)) return ['loss', 'objective'].includes(impact) && loss === outage.loss;
    return severity === Severity.ERROR && this.blame.standings.get(finding)?.state !== 'known';
  }

  private run(side: 'after' | 'before', seeds: readonly number[], loss?: string): Side {
    const { after, before } = this.props;
    const drills = loss === undefined ? after.settings?.drills : [drillOfLoss(loss)];
    return analyzeSide(this.sides[side], before, { drills, seeds });
  }

  private comparable(side: Side): Results {
    const { renames, isCompared = () => true } = this.props;
    const results = renamed(side, renames);
    return { ...results, findings: results.findings.filter(isCompared) };
  }
}
