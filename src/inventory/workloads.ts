import type { Autoscaler } from './autoscalers';
import type { Catalog, Subject } from './catalog';
import { sharedClaimsOf } from './claims';
import type { MinorVersion } from '../kubernetes/version';
import { admit } from './admission/defaults';
import { rejectionOf } from './admission/rejection';
import type { Workload } from './workload';
import { type PodSet, podSetsOf } from '../kinds';

/** Every set of pods that the manifests make, in input order. */
export function workloadsOf(
  catalog: Catalog,
  autoscalers: readonly Autoscaler[],
  version: MinorVersion | undefined,
): Workload[] {
  const autoscalerOf = new Map(autoscalers.map((each) => [each.target, each]));
  const made = catalog.subjects.map((subject) => ({
    subject,
    sets: podSetsOf(subject.object, catalog.siblingsIn(subject.namespace)) ?? [],
  }));
  const superseded = new Set(
    made.flatMap(({ subject, sets }) =>
      sets.map(({ supersedes }) => supersedes && catalog.find(supersedes.kind, subject.namespace, supersedes.name)),
    ),
  );

  const describe = (subject: Subject, set: PodSet, autoscaler: Autoscaler | undefined): Workload => {
    const { namespace } = subject;
    const written = set.template.spec ?? {};
    const spec = admit(written, {
      version,
      runtimeClass: catalog.findClusterWide('RuntimeClass', written.runtimeClassName ?? '')?.object,
      limitRanges: catalog.siblingsIn(namespace).ofKind('LimitRange'),
    });
    // No real label has a value like this, so no other workload's pods share the revision.
    const labels = {
      ...set.template.metadata?.labels,
      ...(set.revisionLabel && { [set.revisionLabel]: `${subject.id}/${set.name}` }),
    };
    const replicas = superseded.has(subject) ? 0 : (autoscaler?.min ?? set.replicas ?? 1);
    const claims = sharedClaimsOf(spec, namespace, autoscaler?.max ?? replicas, catalog);
    return {
      subject,
      namespace,
      set,
      spec,
      labels,
      replicas,
      autoscaler,
      maxReplicas: autoscaler && autoscaler.max > replicas ? autoscaler.max : undefined,
      rejection: rejectionOf(spec, labels),
      sharedClaims: claims.zonal,
      unknownClaims: claims.unknown,
    };
  };
  return made.flatMap(({ subject, sets }) =>
    sets.map((set) => describe(subject, set, sets.length === 1 ? autoscalerOf.get(subject) : undefined)),
  );
}
