// Reads all that the options name.
import { type Dumps, readCluster } from './cluster-input';
import type { AvailabilityCheckOptions } from './options';
import { annotatedEntries } from './suppress';
import { RULE_IDS } from './validate-options';
import type { CheckInput } from '../inventory/input';
import { parseSelector } from '../kubernetes/parse-selector';
import type { Unchecked } from '../kubernetes/unchecked';
import { parsePatch, parseVersion } from '../kubernetes/version';
import { ZONE_LABEL } from '../kubernetes/well-known';
import { STDIN } from '../manifests/files';
import { InputError } from '../manifests/input-error';
import { readBaseline } from '../manifests/read-baseline';
import { type Manifests, readManifests } from '../manifests/read-manifests';
import { type IgnoreEntry, readIgnoreFile } from '../manifests/read-settings';
import type { ReadOptions } from '../manifests/syntax/documents';
import type { Baseline } from '../report/baseline';
import { checkObjectiveAnnotations, readObjectivesFile } from '../manifests/read-objectives';

export interface Inputs {
  readonly input: CheckInput;
  readonly manifests: Manifests;
  readonly entries: readonly IgnoreEntry[];
  readonly annotations: readonly IgnoreEntry[];
  readonly baseline?: Baseline;
  readonly unchecked: readonly Unchecked[];
}

/** Without `paths` it is an audit. `cluster` stands in for the files that would hold it. */
export function readInputs(
  paths: readonly string[] | undefined,
  options: AvailabilityCheckOptions,
  reading: ReadOptions,
  cluster?: Dumps,
): Inputs {
  const { clusterFile, nodesFile, podsFile, nodePoolsFile, ignoreFile, baselineFile, namespace = 'default' } = options;
  const { objectivesFile } = options;
  const podsApart = podsFile === nodesFile ? undefined : podsFile;
  const otherFiles = [
    clusterFile,
    nodesFile,
    podsApart,
    nodePoolsFile,
    ignoreFile,
    baselineFile,
    objectivesFile,
  ].filter((file) => file !== undefined);
  if (otherFiles.filter((file) => file === STDIN).length + Number(paths?.includes(STDIN) ?? false) > 1) {
    throw new InputError(
      'Standard input (-) is named twice, but can be read only once. Put one of the inputs in a file.',
    );
  }

  const entries = [
    ...(options.ignore ?? []),
    ...(ignoreFile === undefined ? [] : readIgnoreFile(ignoreFile, RULE_IDS, reading)),
  ];
  const baseline = baselineFile === undefined ? undefined : readBaseline<Baseline>(baselineFile, reading);
  const written = [
    ...Object.values(options.outputs ?? {}),
    ...(options.fixesDir === undefined ? [] : [options.fixesDir]),
  ];
  const manifests = readManifests(paths ?? [], { ...reading, namespace, except: [...otherFiles, ...written] });
  const { input: ofCluster, unchecked, mayLack } = readCluster(options, reading, paths === undefined, cluster);

  // A Deployment copies its annotations to its ReplicaSets.
  const annotated = paths
    ? manifests.objects
    : (ofCluster.clusterObjects ?? []).filter(({ object }) => object.kind !== 'ReplicaSet');
  const annotations = annotatedEntries(annotated, namespace, RULE_IDS, reading.note);
  checkObjectiveAnnotations(annotated, reading.note);
  const allowed = options.allowAnnotations !== false;
  if (!allowed && annotations.length > 0) {
    reading.note(
      `Annotations suppress nothing in this run, so ${annotations.length} went unused. Only the ignore file does.`,
    );
  }
  const input: CheckInput = {
    ...ofCluster,
    objects: manifests.objects,
    mayLack: new Set([...manifests.mayLack, ...mayLack]),
    audit: paths === undefined,
    peak: options.peak,
    losses: options.losses,
    nodeStartSeconds: options.nodeStartSeconds,
    objectives: [
      ...(options.objectives ?? []),
      ...(objectivesFile === undefined ? [] : readObjectivesFile(objectivesFile, reading)),
    ],
    drain: {
      parallel: options.drainParallel,
      surge: options.drainSurge,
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
    annotations: allowed ? annotations : [],
    baseline,
    unchecked: [...manifests.unchecked, ...unchecked],
  };
}
