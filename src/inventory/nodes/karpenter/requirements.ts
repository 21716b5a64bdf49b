import { isWellKnown, normalizedKey } from './well-known';
import { formatSelector, meetsRequirement } from '../../../kubernetes/selectors';
import type { Labels, Requirement } from '../../../kubernetes/types';
import { groupBy } from '../../../support/collections';

/** The value of a label that must exist, where nothing says more. */
const ANY_VALUE = 'any';

export function oneOf(key: string, values: readonly string[]): Requirement {
  return { key, operator: 'In', values };
}

export function requirementsFor(labels: Labels = {}): Requirement[] {
  return Object.entries(labels).map(([key, value]) => oneOf(key, [value]));
}

/** With Karpenter's own Gte and Lte put in the terms of a node selector. */
function asNodeRequirement(requirement: Requirement): Requirement {
  const { key, operator, values = [] } = requirement;
  if (operator === 'Gte') return { key, operator: 'Gt', values: [String(Number(values[0]) - 1)] };
  if (operator === 'Lte') return { key, operator: 'Lt', values: [String(Number(values[0]) + 1)] };
  return requirement;
}

/** Requirements on a node's labels, all of which must hold. */
export class Requirements {
  private readonly byKey: ReadonlyMap<string, readonly Requirement[]>;

  constructor(public readonly list: readonly Requirement[]) {
    this.byKey = groupBy(list.map(asNodeRequirement), ({ key }) => normalizedKey(key));
  }

  public keys(): string[] {
    return [...this.byKey.keys()];
  }

  public has(key: string): boolean {
    return this.byKey.has(key);
  }

  public and(more: readonly Requirement[]): Requirements {
    return new Requirements([...this.list, ...more]);
  }

  /** `value` is undefined for a node that lacks the label. */
  public allows(key: string, value: string | undefined): boolean {
    return this.byKey.get(key)?.every((requirement) => meetsRequirement(requirement, value)) ?? true;
  }

  /** The values that are allowed. Undefined unless a requirement lists them. */
  public values(key: string): string[] | undefined {
    const listed = this.byKey.get(key)?.find(({ operator }) => operator === 'In');
    return listed?.values?.filter((value) => this.allows(key, value));
  }

  /** The numbers next to the bounds of Gt and Lt that are allowed. */
  public boundValues(key: string): string[] {
    const inside = (this.byKey.get(key) ?? []).flatMap(({ operator, values = [] }) => {
      if (operator === 'Gt') return [String(Number(values[0]) + 1)];
      return operator === 'Lt' ? [String(Number(values[0]) - 1)] : [];
    });
    return inside.filter((value) => this.allows(key, value));
  }

  /** A value that is allowed, if there is one. */
  public anyValue(key: string): string | undefined {
    const candidates = this.values(key) ?? [...this.boundValues(key), ANY_VALUE];
    return candidates.find((value) => this.allows(key, value));
  }

  /** A key on which no node can meet them. */
  public conflict(): string | undefined {
    return this.keys().find((key) => this.anyValue(key) === undefined && !this.allows(key, undefined));
  }

  /** The labels of a node that meets them, with the old keys that they use. */
  public labels(): Labels {
    const labels: Record<string, string> = {};
    for (const { key } of this.list) {
      const normalized = normalizedKey(key);
      const value = this.allows(normalized, undefined) ? undefined : this.anyValue(normalized);
      if (value === undefined) continue;
      labels[normalized] = value;
      labels[key] = value;
    }
    return labels;
  }

  public format(key: string): string {
    return formatSelector({ matchExpressions: this.list.filter((each) => normalizedKey(each.key) === key) });
  }
}

/** Why a NodePool has no node for a pod's requirements. It completes a sentence that begins with the NodePool's name. */
export function incompatibility(offered: Requirements, asked: Requirements): string | undefined {
  const unknown = asked.keys().find((key) => !offered.has(key) && !isWellKnown(key) && !asked.allows(key, undefined));
  if (unknown !== undefined) return `sets no label ${unknown}`;
  const key = offered.and(asked.list).conflict();
  if (key === undefined) return undefined;
  if (!offered.has(key)) return `has no node with ${asked.format(key)}`;
  return `offers only ${offered.format(key)}`;
}
