import type { Catalog, Subject } from '../../inventory/catalog';
import type { RuleContext } from '../rule';

/** `unlisted` is what the input lacks and a cluster may have all the same. */
export type Presence = 'found' | 'absent' | 'unlisted' | 'unknown';

/** One object's naming of something that must be there. */
export interface Reference {
  /** What it names, in words that tell it from the object's other references: `ConfigMap settings`. */
  readonly target: string;

  /** The field that names it, as the subject of a sentence: `Its volume config`. */
  readonly by: string;

  /** What follows when it is not there, as a clause: `no new pod can start`. */
  readonly effect: string;
  readonly remedy: string;

  /** Traffic does not depend on it, so it gives a warning at most. */
  readonly isMinor?: boolean;

  /** Why it may be there although it was not found before the change either, as a sentence. */
  doubt?(): string | undefined;

  /** Asked of the objects after the change, and of those before it. */
  presenceIn(catalog: Catalog): Presence;
}

/** Finds the references of one kind. It is asked of every object after the change, and of some as they were before it. */
export type ReferenceKind = (subject: Subject, context: RuleContext) => Reference[];
