import { existsSync } from 'node:fs';
import { basename, dirname, join, sep } from 'node:path';
import { layoutOf } from '../kinds';
import { filesUnder, identity, isFolder, MANIFEST_EXTENSIONS } from './files';
import { InputError } from './input-error';
import { KUSTOMIZATION_FILES, unlistedAmong } from './kustomizations';
import { replicaLimit } from './replica-limit';
import { isKustomization, whyNotBuilt, whyUnrendered } from './unrendered';
import { type Variable, variableIn } from './variables';
import { apiGroupOf, idOfObject } from '../kinds/kind-info';
import type { SourcedObject } from '../kubernetes/objects';
import { REMOVED_APIS } from '../kubernetes/removed-apis';
import type { KubeObject } from '../kubernetes/types';
import type { Unchecked } from '../kubernetes/unchecked';
import { isMapping } from '../support/values';
import { listed } from '../support/words';
import { fit } from './shapes/fit';
import { KNOWN_KINDS, type KnownKind, otherKind } from './shapes/kinds';
import { quote } from '../validation/shape';
import { meansKind } from '../validation/struct';
import type { ParsedValue, ReadOptions } from './syntax/documents';
import { readObjects, subjectOf } from './syntax/objects';
import { distinctBy } from '../support/collections';

const MAX_ERRORS = 10;
const BUILT_IN_GROUP = /^[^.]*$|^(scheduling|node|storage|admissionregistration)\.k8s\.io$/;

export interface ManifestOptions extends ReadOptions {
  /** For objects that name none. */
  readonly namespace: string;

  /** The check's other inputs, which a folder of manifests may hold too. */
  readonly except?: readonly string[];

  /** A change may mend its base, so what is invalid in that is taken as absent. */
  readonly isBase?: boolean;
}

export interface Manifests {
  readonly objects: SourcedObject[];

  /** Documents that are no Kubernetes objects. */
  readonly skippedDocuments: number;
  readonly unchecked: Unchecked[];

  /** What may be missing from `objects`, or be there under another name. */
  readonly mayLack: Set<'workloads' | 'budgets'>;
}

const renderChart = (folder: string): string => `Render it first: helm template ${folder} | cdk8s-ha check -`;

/** The files to read, and the folders that hold Helm charts instead. */
function manifestFiles(paths: readonly string[], options: ManifestOptions): { files: string[]; charts: string[] } {
  const { except = [], inMemory, note } = options;
  const others = except.map(identity);
  const isOther = (file: string): boolean => others.some((other) => `${identity(file)}${sep}`.startsWith(other + sep));
  const charts: string[] = [];
  const files = paths.flatMap((path) => {
    if (inMemory?.has(path) || !isFolder(path)) return [path];
    const found = filesUnder(path, [...MANIFEST_EXTENSIONS, 'Kustomization']).filter((file) => !isOther(file));
    const all = found.filter((file) => basename(file) === 'Chart.yaml').map((file) => dirname(file));
    const isInChart = (file: string): boolean => all.some((chart) => chart === '.' || file.startsWith(chart + sep));
    charts.push(...all.filter((chart) => chart === '.' || !isInChart(chart)));
    const plain = found.filter((file) => !isInChart(file));
    const unlisted = unlistedAmong(plain, path, options);
    if (unlisted.size > 0) note(`Passed over what no kustomization lists: ${listed([...unlisted])}.`);
    return plain.filter((file) => !unlisted.has(file));
  });
  if (files.length === 0 && charts.length > 0) {
    throw new InputError(`${charts[0]}: is a Helm chart, not manifests. ${renderChart(charts[0])}`);
  }
  return { files: distinctBy(files, identity), charts };
}

/** YAML keys are case-sensitive, so with `Kind` the document would be skipped. */
function refuseMiscasedKeys({ value, file, lineOf }: ParsedValue): void {
  if (!isMapping(value)) return;
  const keys = Object.keys(value);
  const typedAs = (key: string): string | undefined => keys.find((each) => each.toLowerCase() === key.toLowerCase());
  if (['apiVersion', 'kind', 'metadata'].filter(typedAs).length < 2) return;
  for (const key of ['apiVersion', 'kind']) {
    const typed = typedAs(key);
    if (typed !== undefined && !(key in value)) {
      throw InputError.at(file, lineOf([typed]), `the key ${typed} must be spelled ${key}.`);
    }
  }
}

/** The rule api-removed reports a version that was once served. A workload without a selector cannot be read that far. */
function isLeftToRule({ value }: ParsedValue, kind: string, apiVersion: string | undefined): boolean {
  const removed = REMOVED_APIS.find((api) => api.apiVersion === apiVersion && api.kinds.includes(kind));
  return removed !== undefined && (removed.replacement !== 'apps/v1' || Boolean((value as KubeObject).spec?.selector));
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
  if (known?.apiVersions?.includes(apiVersion ?? '') === false && !isLeftToRule(entry, kind, apiVersion)) {
    const cause = apiVersion === undefined ? 'needs an apiVersion' : `is not served as ${quote(apiVersion)}`;
    throw InputError.at(entry.file, entry.lineOf(['apiVersion']), `a ${kind} ${cause}. Use ${known.apiVersions[0]}.`);
  }
  return known;
}

class ManifestReader {
  public readonly objects: SourcedObject[] = [];
  public skippedDocuments = 0;
  private readonly indexById = new Map<string, number>();
  public readonly unchecked: Unchecked[] = [];
  public readonly mayLack: Manifests['mayLack'] = new Set();
  private readonly countReplicas = replicaLimit();

  /** `files` are the real paths of all that are read. */
  public constructor(
    private readonly namespace: string,
    private readonly files: readonly string[],
  ) {}

  public add(entry: ParsedValue): void {
    if (isKustomization(entry.file, entry.value)) {
      const reason = whyNotBuilt(entry.file, entry.value, this.files);
      if (reason !== undefined) this.unchecked.push({ what: entry.file, reason });
      return;
    }
    refuseMiscasedKeys(entry);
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
      if (version !== undefined && isMapping(metadata)) {
        this.unchecked.push({ what: `${entry.file}:${entry.line}`, reason: 'This object has no kind. Give it one.' });
      }
      return;
    }
    const subject = subjectOf(entry, kind);
    const variable = known && variableIn(entry.value, known.shape);
    if (variable !== undefined && !this.keepsDespite(variable, entry, kind)) return;
    const object = fit(entry, known?.shape ?? otherKind, true, () => subject);
    const reason = whyUnrendered(object);
    if (reason !== undefined) {
      this.unchecked.push({ what: idOfObject(object, this.namespace), reason });
      this.mayLack.add('workloads');
    }
    const sourced = { object, file: entry.file, line: entry.line };
    if (known === undefined || !this.repeats(sourced, known, subject)) {
      if (known !== undefined) this.countReplicas(sourced);
      this.objects.push(sourced);
    }
  }

  /** Records a variable, and says whether its object can be checked all the same. */
  private keepsDespite({ text, field, onlyNames }: Variable, entry: ParsedValue, kind: string): boolean {
    const effect = onlyNames ? 'what refers to it by that was not followed' : 'it was left out';
    this.unchecked.push({
      what: `${subjectOf(entry, kind)} at ${entry.file}:${entry.line}`,
      reason: `Its ${field} has the variable ${text}, so ${effect}. Fill the variables in first, as flux envsubst does.`,
    });
    this.mayLack.add('workloads');
    if (kind === 'PodDisruptionBudget' || (onlyNames && layoutOf(entry.value as KubeObject))) {
      this.mayLack.add('budgets');
    }
    return onlyNames;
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
    } else if (!name.includes('${') && JSON.stringify(first.object) !== JSON.stringify(sourced.object)) {
      throw InputError.at(
        sourced.file,
        sourced.line,
        `${subject} in namespace ${namespace} is defined twice, differently: here and at ${first.file}:${first.line}. Remove one, or check each environment's manifests alone.`,
      );
    }
    return true;
  }
}

/** Patches look like broken objects. */
function kustomizeHint(file: string): string[] {
  const folder = dirname(file);
  return KUSTOMIZATION_FILES.some((name) => existsSync(join(folder, name)))
    ? [`${folder} is a kustomization. Build it first: kubectl kustomize ${folder} | cdk8s-ha check -`]
    : [];
}

/** The validated objects in files, folders and standard input. The error lists the first ten faults. */
export function readManifests(paths: readonly string[], options: ManifestOptions): Manifests {
  const { files, charts } = manifestFiles(paths, options);
  const reader = new ManifestReader(options.namespace, files.map(identity));
  for (const chart of charts) {
    reader.unchecked.push({ what: chart, reason: `It is a Helm chart, not manifests. ${renderChart(chart)}` });
    reader.mayLack.add('workloads');
  }
  const errors: string[] = [];
  const hints = new Set<string>();
  const gather = (file: string, read: () => void): void => {
    try {
      if (errors.length < MAX_ERRORS) read();
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      if (options.isBase) return options.note(`Took what is invalid in the base as absent: ${error.message}`);
      errors.push(error.message);
      kustomizeHint(file).forEach((hint) => hints.add(hint));
    }
  };

  for (const file of files) {
    gather(file, () => {
      for (const entry of readObjects(file, options)) gather(file, () => reader.add(entry));
    });
  }
  if (errors.length > 0) throw new InputError([...errors, ...hints].join('\n'));
  const { objects, skippedDocuments, unchecked, mayLack } = reader;
  return { objects, skippedDocuments, unchecked, mayLack };
}
