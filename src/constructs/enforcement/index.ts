// A policy is checked by the copy of the library that enforces it, against what will be written.
// So it holds for patches, and for the constructs of a copy that knows nothing of it.
import type { IConstruct } from 'constructs';
import { PlacedApp } from './placed-app';
import { workloadErrors } from './workload-errors';
import type { PlacementLayer } from '../../policy/layer';
import { conflictsWith, type Lock, locksOf } from '../../policy/locks';
import { oncePerSynth } from '../cdk8s/synthesis';
import { validateScope } from '../cdk8s/validation';
import { layersOn, statedLayers } from '../layers';

/** The apps whose constructs are being validated for a policy. One of those may have a policy of its own, which must wait. */
const beingRead = new WeakSet<IConstruct>();

function readApp(app: IConstruct): PlacedApp {
  beingRead.add(app);
  try {
    return new PlacedApp(app);
  } finally {
    beingRead.delete(app);
  }
}

/** `far` are the layers in force, and `near` those that `scope` adds. */
function errorsUnder(
  scope: IConstruct,
  far: readonly PlacementLayer[],
  near: readonly PlacementLayer[],
  locks: readonly Lock[],
  app: PlacedApp,
): string[] {
  const conflicts = near.flatMap((layer, index) =>
    conflictsWith(locks, [...far, ...near.slice(0, index + 1)]).map((error) => `${layer.origin}: ${error}`),
  );
  // The workloads below would only repeat it.
  if (conflicts.length > 0) return conflicts;
  const layers = [...far, ...near];
  return [
    ...app.workloadsIn(scope).flatMap((workload) => workloadErrors(workload, layers, locks, app)),
    ...scope.node.children.flatMap((child) => errorsUnder(child, layers, layersOn(child), locks, app)),
  ];
}

/** Fails each synth in which something under `scope` changes or removes a key of `policy`, which is one of its layers. */
export function enforceAtSynth(scope: IConstruct, policy: PlacementLayer): void {
  const { root } = scope.node;
  const app = oncePerSynth(scope, readApp);
  const errors = oncePerSynth(scope, () => {
    const layers = statedLayers(scope);
    const end = layers.indexOf(policy) + 1;
    const far = layers.slice(0, end);
    return [...new Set(errorsUnder(scope, far, layers.slice(end), locksOf(far), app()))];
  });
  validateScope(scope, () => (beingRead.has(root) ? [] : errors()));
}
