// Signs that an object which the manifests do not hold is made by something else.
import type { Catalog, Subject } from '../../inventory/catalog';
import { isCustomKind } from '../../kinds/kind-info';
import { cached } from '../../support/collections';
import type { RuleContext } from '../rule';

/** Such kinds name Services and Secrets, and make none. */
const ONLY_REFERS = /(Monitor|Policy|Rule|Route|Gateway|VirtualService|Autoscaler|ScaledObject)$/;

/** The tools that copy an object to other namespaces go by annotations with these words. */
const COPIED = /reflect|replicat|kubed/;

interface Maker {
  readonly subject: Subject;
  readonly text: string;
}

const makersByCatalog = new WeakMap<Catalog, Maker[]>();

/** Operators' objects, and Jobs, which may run kubectl. */
function makersIn(catalog: Catalog): Maker[] {
  const mayMake = ({ object }: Subject): boolean =>
    object.kind === 'Job' || (isCustomKind(object) && !ONLY_REFERS.test(object.kind));
  const textOf = ({ object }: Subject): string =>
    JSON.stringify(object, (key, value) =>
      object.kind === 'Job' && /^(env|envFrom|volumes)$/.test(key) ? undefined : value,
    );
  return cached(makersByCatalog, catalog, () =>
    catalog.everySubject.filter(mayMake).map((subject) => ({ subject, text: textOf(subject) })),
  );
}

export function mayComeFromElsewhere(
  { kind, namespace, name }: { kind: string; namespace: string; name: string },
  { catalog, before }: RuleContext,
): boolean {
  const isCopied = ({ name: other, object }: Subject): boolean =>
    other === name && Object.keys(object.metadata?.annotations ?? {}).some((key) => COPIED.test(key));
  const wasThere = before?.catalog.find(kind, namespace, name) !== undefined;
  const makes = ({ subject, text }: Maker): boolean => {
    const { object, id } = subject;
    const isJob = object.kind === 'Job';
    if (subject.namespace !== namespace && object.metadata?.namespace !== undefined) return false;
    const isNamed = text.includes(`"${name}"`);
    const mayMake = isJob ? kind !== 'ServiceAccount' && text.includes(name) : isNamed || name.includes(subject.name);
    if (!mayMake) return false;
    // One that was there beside the object only uses it, unless making such objects is what its kind is for.
    const isForIt = object.kind.includes(kind) || (kind === 'Secret' && object.kind === 'Certificate');
    return !wasThere || before?.catalog.findById(id) === undefined || (isForIt && isNamed);
  };
  return catalog.everything('', kind).some(isCopied) || makersIn(catalog).some(makes);
}
