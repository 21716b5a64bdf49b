// What a workload says that it needs.
import type { Presence, Reference, ReferenceKind } from './reference';
import type { Catalog } from '../../inventory/catalog';
import type { MissingNeed } from '../../inventory/links';
import { formatNeed } from '../../kubernetes/needs';
import { objectId } from '../../kubernetes/objects';
import { isNear } from '../../support/words';

/** One of a like name in that namespace, or else one of that name in another, or of another kind. */
function probablyMeant(
  { from, reference: { kind, namespace, name } }: MissingNeed,
  catalog: Catalog,
): string | undefined {
  const named = catalog.everySubject.filter(
    (each) => each !== from.subject && isNear(name, each.name, name.length < 6 ? 1 : 2),
  );
  const ofKind = named.filter(({ object }) => object.kind === kind);
  const meant =
    ofKind.find((each) => each.namespace === namespace) ??
    ofKind.find((each) => each.name === name) ??
    named.find((each) => each.name === name && each.namespace === namespace && each.object.spec?.template);
  return meant && formatNeed({ ...meant, kind: meant.object.kind }, from.namespace);
}

function referenceTo(need: MissingNeed, catalog: Catalog): Reference {
  const { kind, namespace, name } = need.reference;
  const otherwise: Presence = need.isCertain ? 'absent' : 'unlisted';
  return {
    target: `${kind} ${namespace}/${name}`,
    by: 'A need',
    effect: 'it does not serve',
    get remedy() {
      const meant = probablyMeant(need, catalog);
      return `${meant ? `Did you mean ${meant}? ` : ''}Correct or remove the need, or see that the ${kind} is there.`;
    },
    presenceIn: (within) => (within.findById(objectId(kind, namespace, name)) ? 'found' : otherwise),
  };
}

function needsThatAre(certain: boolean): ReferenceKind {
  return (subject, { links, catalog }) =>
    links
      .missingOf(subject)
      .filter(({ kind, isCertain }) => kind === 'need' && isCertain === certain)
      .map((need) => referenceTo(need, catalog));
}

export const needsInCluster = needsThatAre(true);

/** Without a dump that lists Services, only a base can show that what it names is gone. */
export const needsInBase = needsThatAre(false);
