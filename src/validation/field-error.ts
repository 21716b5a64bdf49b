import { valueAndFix } from './problems';

/** A field's name, or an index in a list. */
export type Step = string | number;

export function quote(value: string): string {
  return JSON.stringify(value.length > 70 ? `${value.slice(0, 70)}…` : value);
}

function formatStep(step: Step): string {
  if (typeof step === 'number') return `[${step}]`;
  return /^[\w-]+$/.test(step) ? `.${step}` : `[${quote(step)}]`;
}

/** A value that does not fit. The message goes on from the name of its field. */
export class FieldError extends Error {
  public readonly path: Step[];
  private propMessage?: () => string;
  private rename?: (field: string) => string;

  public constructor(message: string, ...path: Step[]) {
    super(message);
    this.path = [...path];
  }

  /** Words it anew for props, whose author writes code and not YAML, and whose values are no secrets. */
  public inProps(value: unknown, fix: string): this {
    this.propMessage = () => valueAndFix(value, fix);
    return this;
  }

  /** Names a part of the field that no path leads to, such as one of its keys. */
  public about(rename: (field: string) => string): this {
    this.rename = rename;
    return this;
  }

  /** The error of a file. `subject` names the object. */
  public describe(subject: string): string {
    const field = this.path.length === 0 ? subject : `${subject}: ${this.fieldUnder('')}`;
    return `${field} ${this.message}`;
  }

  /** The error of a construct. `name` is the prop where the path starts. */
  public describeProp(name: string): string {
    return `${this.fieldUnder(name)} ${this.propMessage?.() ?? this.message}`;
  }

  private fieldUnder(root: string): string {
    const field = (root + this.path.map(formatStep).join('')).replace(/^\./, '') || 'props';
    return this.rename?.(field) ?? field;
  }
}

/** An error that shows the value and says what to do. */
export function refusal(value: unknown, fix: string, ...path: Step[]): FieldError {
  return new FieldError(valueAndFix(value, fix), ...path);
}
