// Reads all that the options name.
import { join, sep } from 'node:path';
import { type Dumps, readCluster } from './cluster-input';
import type { AvailabilityCheckOptions } from './options';
import { withSpotLabels } from './spot-labels';
import { annotatedEntries, suppressionFinder } from './suppress';
import { RULE_IDS } from './validate-options';
import type { Results } from '../analysis/comparison';
import type { AnalysisInput } from '../analysis/result';
import { COMPONENT_FILE, NEW_OBJECTS_FILE } from '../fixes/component-files';
import { idOfObject } from '../kinds/kind-info';
import { parseSelector } from '../kubernetes/parse-selector';
import type { Unchecked } from '../kubernetes/unchecked';
import { parsePatch, parseVersion } from '../kubernetes/version';
import { ZONE_LABEL } from '../kubernetes/well-known';
import { identity, STDIN } from '../manifests/files';
import { InputError } from '../manifests/input-error';
import { notesOnAnnotations, refuseFaultyAnnotations, withoutFaultyAnnotations } from '../manifests/own-annotations';
import { readBaseline } from '../manifests/read-baseline';
import { type Manifests, readManifests } from '../manifests/read-manifests';
import { readNeedsFile } from '../manifests/read-needs';
import { readObjectivesFile } from '../manifests/read-objectives';
import { type IgnoreEntry, readIgnoreFile } from '../manifests/read-settings';
import type { ReadOptions } from '../manifests/syntax/documents';
import type { ReportedFinding } from '../report/report';
import type { Finding } from '../rules/finding';

export interface Inputs {
  readonly input: AnalysisInput;
  readonly manifests: Manifests;
  readonly entries: readonly IgnoreEntry[];
  readonly annotations: readonly IgnoreEntry[];

  /** Those of the cluster's other objects, whose owners accept a finding on them. */
  readonly neighboursAnnotations: readonly IgnoreEntry[];
  readonly isSuppressedInBase: (finding: Finding) => boolean;
  readonly baseline?: Results<ReportedFinding>;
  readonly unchecked: readonly Unchecked[];
}

/** Those of some paths that neither are nor hold one of `inner`. One side's folder may lie within the other's. */
function notHolding(paths: readonly string[], inner: readonly string[]): string[] {
  return paths.filter((path) => !inner.some((each) => `${identity(each)}${sep}`.startsWith(identity(path) + sep)));
}

/** What could not be read of the base, where the manifests do not say the same. Its removal would not be seen. */
function uncheckedInBase(base: Manifests | undefined, { unchecked }: Manifests): Unchecked[] {
  const told = new Set(unchecked.map(({ what }) => what));
  const own = base?.unchecked.filter(({ what }) => !told.has(what)) ?? [];
  return own.map(({ what, reason }) => ({ what: `${what} of the base`, reason }));
}

/** The files that the options name as input, but for the baseline, which a report may replace. */
export function filesNamedIn(options: AvailabilityCheckOptions): string[] {
  const { clusterFile, nodesFile, podsFile, nodePoolsFile, ignoreFile, objectivesFile, needsFile } = options;
  const podsApart = podsFile === nodesFile ? undefined : podsFile;
  const files = [clusterFile, nodesFile, podsApart, nodePoolsFile, ignoreFile, objectivesFile, needsFile];
  return files.filter((file) => file !== undefined);
}

/** Without `paths` it is an audit. `cluster` stands in for the files that would hold it. */
export function readInputs(
  paths: readonly string[] | undefined,
  options: AvailabilityCheckOptions,
  reading: ReadOptions,
  cluster?: Dumps,
): Inputs {
  const { ignoreFile, baselineFile, namespace = 'default' } = options;
  const { objectivesFile, needsFile, writeNeedsFile, basePaths, fixesDir } = options;
  if (paths === undefined && basePaths !== undefined) {
    throw new InputError('An audit judges the cluster as it is, so it takes no --base. Check the manifests instead.');
  }
  const otherFiles = [...filesNamedIn(options), ...(baselineFile === undefined ? [] : [baselineFile])];
  if ([...otherFiles, ...new Set(paths), ...new Set(basePaths)].filter((file) => file === STDIN).length > 1) {
    throw new InputError(
      'Standard input (-) is named twice, but can be read only once. Put one of the inputs in a file.',
    );
  }

  const entries = [
    ...(options.ignore ?? []),
    ...(ignoreFile === undefined ? [] : readIgnoreFile(ignoreFile, RULE_IDS, reading)),
  ];
  const baseline = baselineFile === undefined ? undefined : readBaseline<Inputs['baseline']>(baselineFile, reading);
  const written = [
    ...Object.values(options.outputs ?? {}),
    ...(writeNeedsFile === undefined ? [] : [writeNeedsFile]),
    ...(fixesDir === undefined ? [] : [COMPONENT_FILE, NEW_OBJECTS_FILE].map((name) => join(fixesDir, name))),
  ];
  const readSide = (own: readonly string[], other: readonly string[] = [], isBase = false): Manifests =>
    readManifests(own, {
      ...reading,
      namespace,
      isBase,
      except: [...otherFiles, ...written, ...notHolding(other, own)],
    });
  const manifests = readSide(paths ?? [], basePaths);
  const base = basePaths && readSide(basePaths, paths, true);
  const { input: ofCluster, unchecked, mayLack } = readCluster(options, reading, paths === undefined, cluster);

  refuseFaultyAnnotations(manifests.objects, RULE_IDS);
  const dumped = withoutFaultyAnnotations(ofCluster.clusterObjects ?? [], namespace, RULE_IDS);
  const baseObjects = base && withoutFaultyAnnotations(base.objects, namespace, RULE_IDS).objects;
  // Others' annotations count in an audit and in a change, unless the manifests replace them.
  const applied = new Set(manifests.objects.map(({ object }) => idOfObject(object, namespace)));
  const unread = paths && !base ? [] : [...dumped.unchecked].flatMap(([id, each]) => (applied.has(id) ? [] : each));

  // A Deployment copies its annotations to its ReplicaSets.
  const annotated = paths ? manifests.objects : dumped.objects.filter(({ object }) => object.kind !== 'ReplicaSet');
  const annotations = annotatedEntries(annotated, namespace);
  for (const note of notesOnAnnotations(annotated)) reading.note(note);
  const allowed = options.allowAnnotations !== false;
  if (!allowed && annotations.length > 0) {
    reading.note(
      `Annotations suppress nothing in this run, so ${annotations.length} went unused. Only the ignore file does.`,
    );
  }
  const ownAnnotations = allowed ? annotations : [];
  const neighboursAnnotations =
    allowed && paths ? annotatedEntries(dumped.objects, namespace).filter(({ object }) => !applied.has(object)) : [];
  const suppressedWith = (own: readonly IgnoreEntry[]): Inputs['isSuppressedInBase'] => {
    const suppressionsOf = suppressionFinder([...own, ...neighboursAnnotations], entries);
    return (finding) => suppressionsOf(finding).length > 0;
  };
  const asRead = { ...ofCluster, objects: manifests.objects, clusterObjects: dumped.objects };
  const input: AnalysisInput = {
    ...ofCluster,
    ...withSpotLabels(asRead, options.spotLabel, reading.note),
    mayLack: new Set([...manifests.mayLack, ...mayLack]),
    base: baseObjects,
    baseMayLack: base && new Set([...base.mayLack, ...mayLack]),
    audit: paths === undefined,
    isSuppressed: suppressedWith(ownAnnotations),
    severities: options.rules,
    peak: options.peak,
    losses: options.losses,
    mayExempt: allowed,
    needs: needsFile === undefined ? [] : readNeedsFile(needsFile, reading),
    nodeStartSeconds: options.nodeStartSeconds,
    objectives: [
      ...(options.objectives ?? []),
      ...(objectivesFile === undefined ? [] : readObjectivesFile(objectivesFile, reading)),
    ],
    drain: {
      parallel: options.drainParallel,
      surge: options.drainSurge,
      timeoutSeconds: options.drainTimeoutSeconds,
      selector: options.drainSelector === undefined ? undefined : parseSelector(options.drainSelector),
    },
    namespace,
    topologyKey: options.topologyKey ?? ZONE_LABEL,
    kubernetesVersion: options.kubernetesVersion === undefined ? undefined : parseVersion(options.kubernetesVersion),
    kubernetesPatch: parsePatch(options.kubernetesVersion ?? ''),
  };
  return {
    input,
    manifests,
    entries,
    annotations: ownAnnotations,
    neighboursAnnotations,
    isSuppressedInBase: suppressedWith(allowed && baseObjects ? annotatedEntries(baseObjects, namespace) : []),
    baseline,
    unchecked: [...manifests.unchecked, ...uncheckedInBase(base, manifests), ...unchecked, ...unread],
  };
}
