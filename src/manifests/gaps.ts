import type { KnownKind } from './shapes/kinds';
import type { KubeObject } from '../kubernetes/types';
import type { Unchecked } from '../kubernetes/unchecked';
import { listOf, nonEmptyText, text } from '../validation/shape';
import { struct } from '../validation/struct';

/** Something that the cluster may have, and that its dump does not show. */
export interface Gap extends Unchecked {
  /** What may be missing, as `kubectl get` names it. Undefined when it may be anything. */
  readonly resources?: readonly string[];
}

const NOT_LISTED =
  'They could not be listed or read when the cluster was, so the drills ran without them. Read it as a user who may list them.';

/** A resource of which the dump has nothing, as its maker was not allowed to list it. */
export function unlisted(resource: string): Gap {
  return { what: resource, reason: NOT_LISTED, resources: [resource] };
}

export function isUnlisted({ reason }: Gap): boolean {
  return reason === NOT_LISTED;
}

/** A gap as a snapshot holds it. Without a reason, it is an unlisted resource. */
type GapObject = KubeObject & Partial<Pick<Gap, 'reason' | 'resources'>>;

export const GAP_KIND: KnownKind = {
  group: 'cdk8s-ha',
  kind: 'Unlisted',
  shape: struct<GapObject>(
    {
      apiVersion: text,
      kind: text,
      metadata: struct({ name: nonEmptyText }, { required: ['name'] }),
      reason: text,
      resources: listOf(text),
    },
    { required: ['metadata'] },
  ),
};

export function objectOfGap(gap: Gap): GapObject {
  const { what, reason, resources } = gap;
  return {
    apiVersion: `${GAP_KIND.group}/v1`,
    kind: GAP_KIND.kind,
    metadata: { name: what },
    ...(!isUnlisted(gap) && { reason, ...(resources && { resources }) }),
  };
}

export function gapOfObject({ metadata, reason, resources }: GapObject): Gap {
  const what = metadata!.name!;
  return reason === undefined ? unlisted(what) : { what, reason, resources };
}
