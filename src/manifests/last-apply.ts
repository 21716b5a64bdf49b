// What a live object records of its last apply. The record holds secrets, so only paths of the dump's own fields are kept.
import { type Claim, claimOf, MERGE_KEYS, othersFieldsOf, partsOf, type Step } from '../kubernetes/apply';
import { deployersOf, flux } from '../kubernetes/deployers';
import type { KubeObject, LastApply } from '../kubernetes/types';
import { mappingsIn, parseMapping } from '../support/values';

const LAST_APPLIED = 'kubectl.kubernetes.io/last-applied-configuration';
const FLUX_MANAGER = 'kustomize-controller';
const HELM_MANAGERS = ['helm', 'helm-controller'];
const DEPLOYING_MANAGERS = [FLUX_MANAGER, 'argocd-controller', ...HELM_MANAGERS, 'kubectl'];

/** A manager's fields, as `fieldsV1` has them. An empty mapping is a value that it has as a whole. */
type Fields = Record<string, any>;

interface Entry {
  readonly manager?: string;
  readonly operation?: string;
  readonly subresource?: string;
  readonly fieldsV1?: Fields;
}

function fieldsAt(fields: Fields, step: Step, path: string): Fields[] {
  if (step.startsWith('.')) return mappingsIn([fields[`f:${step.slice(1)}`]]);
  const list = path.slice(0, -step.length).split('.').at(-1)!;
  const isItem = (key: string): boolean =>
    key.startsWith('k:') && `[${parseMapping(key.slice(2))?.[MERGE_KEYS[list]]}]` === step;
  return mappingsIn(Object.keys(fields).flatMap((key) => (isItem(key) ? fields[key] : [])));
}

/** The server removes a field that its manager drops only if no other has it too. */
function claimAmong(own: readonly Fields[], others: readonly Fields[]): Claim {
  const atomic = own.filter((fields) => Object.keys(fields).length === 0);
  return (step, path, value) => {
    const [ours, theirs] = [own, others].map((all) => all.flatMap((fields) => fieldsAt(fields, step, path)));
    const isShared = theirs.length > 0 && partsOf(value, path) === undefined;
    return isShared || ours.length + atomic.length === 0 ? undefined : claimAmong([...ours, ...atomic], theirs);
  };
}

function serverSideClaim(entries: readonly Entry[], live: KubeObject): Claim | undefined {
  const [deployer] = DEPLOYING_MANAGERS.flatMap((name) =>
    entries.filter(({ manager, operation, subresource }) => manager === name && operation === 'Apply' && !subresource),
  );
  if (deployer === undefined) return undefined;
  // Flux takes over whatever kubectl has set.
  const takesOver = deployer.manager === FLUX_MANAGER && !flux('ssa', 'merge')(live);
  const isOwn = (entry: Entry): boolean =>
    entry === deployer || (takesOver && !entry.subresource && /^(kubectl|before-first-apply)/.test(`${entry.manager}`));
  const fieldsOf = (some: readonly Entry[]): Fields[] => mappingsIn(some.map(({ fieldsV1 }) => fieldsV1));
  const own = fieldsOf(entries.filter(isOwn));
  return own.length === 0 ? undefined : claimAmong(own, fieldsOf(entries.filter((entry) => !isOwn(entry))));
}

/** @param live What the dump keeps of `dumped`. */
export function lastApplyOf(dumped: any, live: KubeObject): LastApply | undefined {
  const entries: Entry[] = mappingsIn(dumped.metadata?.managedFields);
  const onServer = serverSideClaim(entries, live);
  if (onServer !== undefined) return { side: 'server', others: othersFieldsOf(live, onServer) };
  // Helm and Flux do not read kubectl's annotation, so on their objects it tells of an earlier time.
  const deployers = deployersOf(live);
  const isByHelm = deployers.includes('Helm') && entries.some(({ manager }) => HELM_MANAGERS.includes(`${manager}`));
  if (deployers.some((deployer) => deployer !== 'Argo CD')) return isByHelm ? { side: 'client' } : undefined;
  const annotation = dumped.metadata?.annotations?.[LAST_APPLIED];
  const manifest = annotation === undefined ? undefined : parseMapping(annotation);
  return manifest && { side: 'client', others: othersFieldsOf(live, claimOf(manifest)) };
}
