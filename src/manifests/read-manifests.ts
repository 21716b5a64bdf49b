import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { filesUnder, identity, isFolder } from './files';
import { InputError } from './input-error';
import { LIMITS } from './limits';
import { layoutOf } from '../kinds';
import { isMapping } from '../support/values';
import { formatCount } from '../support/words';
import { fit } from './shapes/fit';
import { KNOWN_KINDS, type KnownKind, otherKind } from './shapes/kinds';
import { quote } from '../validation/shape';
import { meansKind } from '../validation/struct';
import { type ParsedValue, type ReadOptions } from './syntax/documents';
import { readObjects, subjectOf } from './syntax/objects';
import { apiGroupOf } from '../kinds/kind-info';
import { valueAt } from '../kinds/layout';
import type { SourcedObject } from '../kubernetes/objects';
import type { KubeObject } from '../kubernetes/types';

const MAX_ERRORS = 10;
const BUILT_IN_GROUP = /^[^.]*$|^(scheduling|node)\.k8s\.io$/;

export interface ManifestOptions extends ReadOptions {
  /** For objects that name none. */
  readonly namespace: string;

  /** The check's other inputs, which a folder of manifests may hold too. */
  readonly except?: readonly string[];
}

export interface Manifests {
  readonly objects: SourcedObject[];

  /** Documents that are no Kubernetes objects. */
  readonly skippedDocuments: number;
}

function manifestFiles(paths: readonly string[], except: readonly string[]): string[] {
  const others = new Set(except.map(identity));
  const files = paths.flatMap((path) => {
    if (!isFolder(path)) return [path];
    const found = filesUnder(path).filter((file) => !others.has(identity(file)));
    const chart = found.find((file) => basename(file) === 'Chart.yaml');
    if (chart === undefined) return found;
    throw new InputError(
      `${dirname(chart)}: is a Helm chart, not manifests. Render it first: helm template ${dirname(chart)} | cdk8s-ha check -`,
    );
  });
  return [...new Map(files.map((file) => [identity(file), file])).values()];
}

/** A built-in kind under a wrong version or spelling would otherwise pass unchecked. */
function knownKindOf(entry: ParsedValue, kind: string, apiVersion: string | undefined): KnownKind | undefined {
  const group = apiGroupOf({ apiVersion: apiVersion ?? '' });
  const builtIn = BUILT_IN_GROUP.test(group);
  const candidates = KNOWN_KINDS.filter(
    (candidate) => candidate.group === group || (builtIn && candidate.apiVersions !== undefined),
  );
  const known =
    candidates.find((candidate) => candidate.kind === kind) ??
    candidates.find((candidate) => meansKind(kind, candidate.kind));
  if (known !== undefined && known.kind !== kind) {
    throw InputError.at(entry.file, entry.lineOf(['kind']), `kind ${quote(kind)} must be spelled ${known.kind}.`);
  }
  if (known?.apiVersions?.includes(apiVersion ?? '') === false) {
    const cause = apiVersion === undefined ? 'needs an apiVersion' : `is not served as ${quote(apiVersion)}`;
    throw InputError.at(entry.file, entry.lineOf(['apiVersion']), `a ${kind} ${cause}. Use ${known.apiVersions[0]}.`);
  }
  return known;
}

class ManifestReader {
  public readonly objects: SourcedObject[] = [];
  public skippedDocuments = 0;
  private readonly indexById = new Map<string, number>();
  private replicas = 0;

  public constructor(private readonly namespace: string) {}

  public add(entry: ParsedValue): void {
    const { kind, apiVersion, metadata } = isMapping(entry.value) ? entry.value : ({} as Record<string, unknown>);
    const version = typeof apiVersion === 'string' ? apiVersion : undefined;
    if (version !== undefined && kind !== undefined && kind !== null && typeof kind !== 'string') {
      throw InputError.at(entry.file, entry.lineOf(['kind']), 'kind must be text.');
    }
    if (typeof kind === 'string' && version !== undefined && meansKind(kind, 'List')) {
      throw InputError.at(entry.file, entry.lineOf(['kind']), `kind ${quote(kind)} must be spelled List.`);
    }
    const known =
      typeof kind === 'string' && (version ?? metadata) !== undefined ? knownKindOf(entry, kind, version) : undefined;
    if (typeof kind !== 'string' || version === undefined) {
      this.skippedDocuments++;
      return;
    }
    const subject = subjectOf(entry, kind);
    const object = fit(entry, known?.shape ?? otherKind, true, () => subject);
    const sourced = { object, file: entry.file, line: entry.line };
    if (known === undefined || !this.repeats(sourced, known, subject)) {
      this.objects.push(sourced);
      this.count(entry, object);
    }
  }

  private repeats(sourced: SourcedObject, { group, kind }: KnownKind, subject: string): boolean {
    const { name, namespace = this.namespace } = sourced.object.metadata ?? {};
    if (name === undefined) return false;
    const id = JSON.stringify([group, kind, namespace, name]);
    const index = this.indexById.get(id);
    if (index === undefined) {
      this.indexById.set(id, this.objects.length);
      return false;
    }
    const first = this.objects[index];
    // Apps that share a namespace often each declare it.
    if (kind === 'Namespace') {
      this.objects[index] = sourced;
    } else if (JSON.stringify(first.object) !== JSON.stringify(sourced.object)) {
      throw InputError.at(
        sourced.file,
        sourced.line,
        `${subject} in namespace ${namespace} is defined twice, differently: here and at ${first.file}:${first.line}. Remove one, or check each environment's manifests alone.`,
      );
    }
    return true;
  }

  private count(entry: ParsedValue, object: KubeObject): void {
    const before = this.replicas;
    this.replicas +=
      (valueAt<number>(object, layoutOf(object)?.replicas) ?? 0) * Math.max(1, Number(object.spec?.shards) || 1);
    if (before <= LIMITS.totalReplicas && this.replicas > LIMITS.totalReplicas) {
      throw InputError.at(
        entry.file,
        entry.line,
        `with this workload, the replicas add up to more than the limit of ${formatCount(LIMITS.totalReplicas)}.`,
      );
    }
  }
}

/** Patches look like broken objects. */
function kustomizeHint(file: string): string[] {
  const folder = dirname(file);
  return existsSync(join(folder, 'kustomization.yaml'))
    ? [`${folder} is a kustomization. Build it first: kubectl kustomize ${folder} | cdk8s-ha check -`]
    : [];
}

/** The validated objects in files, folders and standard input. The error lists the first ten faults. */
export function readManifests(paths: readonly string[], options: ManifestOptions): Manifests {
  const reader = new ManifestReader(options.namespace);
  const errors: string[] = [];
  const hints = new Set<string>();
  const gather = (file: string, read: () => void): void => {
    try {
      if (errors.length < MAX_ERRORS) read();
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      errors.push(error.message);
      kustomizeHint(file).forEach((hint) => hints.add(hint));
    }
  };

  for (const file of manifestFiles(paths, options.except ?? [])) {
    gather(file, () => {
      for (const entry of readObjects(file, options)) gather(file, () => reader.add(entry));
    });
  }
  if (errors.length > 0) throw new InputError([...errors, ...hints].join('\n'));
  return { objects: reader.objects, skippedDocuments: reader.skippedDocuments };
}
