/** On a workload, what it must survive: a JSON list of `ObjectiveSpec`, or only losses, as in `zone, node`. */
export const MUST_SURVIVE_ANNOTATION = 'cdk8s-ha/must-survive';

/** Workloads of one namespace that share the value of this label are judged as one. */
export const GROUP_LABEL = 'cdk8s-ha/group';

/** The same, as Grafana's rollout-operator has it. */
export const ROLLOUT_GROUP_LABEL = 'rollout-group';

/** With the value `true`, it marks a workload whose pods only hold room for others, and need not stay up. */
export const SPARE_CAPACITY_LABEL = 'cdk8s-ha/spare-capacity';

/** What a workload must survive, as files and annotations state it. */
export interface ObjectiveSpec {
  /** `zone`, `node`, `spot`, a node label's key for each of its values in turn, or `KEY=VALUE`. */
  readonly loss: string;

  /**
   * The pods that must be ready at the moment of loss: a number, or a percentage such as `50%`, which rounds up.
   * With 0, the workload only has to come back.
   * @default - 1, or a quorum's majority
   */
  readonly keep?: number | string;

  /**
   * How soon the last replacement must have its node and disks. The pod's own start comes on top.
   * @default - the lost pods need not come back, unless `keep` is 0
   */
  readonly recoverWithinSeconds?: number;
}

/** An objective for many workloads. It adds to their own. */
export interface ScopedObjective extends ObjectiveSpec {
  /**
   * A label selector, as kubectl takes it, for the workload's labels or its pods'.
   * @default - workloads with any labels
   */
  readonly selector?: string;

  /**
   * The namespace of the workloads.
   * @default - all namespaces
   */
  readonly namespace?: string;
}

const LABEL_NAME = '[A-Za-z0-9](?:[\\w.-]{0,61}[A-Za-z0-9])?';
const LOSS = new RegExp(`^(?:[a-z0-9](?:[a-z0-9.-]{0,251}[a-z0-9])?/)?${LABEL_NAME}(?:=(?:${LABEL_NAME})?)?$`);

/** Whether some text has the form of a loss: a label's key, with or without a value. `zone`, `node` and `spot` have it. */
export function isLossName(name: unknown): boolean {
  return typeof name === 'string' && LOSS.test(name);
}

/** What the annotation lists, with an objective in place of each bare loss. Undefined for JSON that does not parse. */
export function entriesOfAnnotation(text: string): unknown[] | undefined {
  const asObjective = (entry: unknown): unknown => (typeof entry === 'string' ? { loss: entry.trim() } : entry);
  if (!/^\s*[[{]/.test(text)) {
    return text
      .trim()
      .split(/\s*[,\n]\s*/)
      .map(asObjective);
  }
  try {
    return [JSON.parse(text)].flat().map(asObjective);
  } catch {
    return undefined;
  }
}

/** How many members a quorum needs. */
export function majorityOf(members: number): number {
  return Math.floor(members / 2) + 1;
}
