import type { Autoscaler } from '../../inventory/autoscaler';
import type { Subject } from '../../inventory/catalog';
import { isReported } from '../../inventory/workload';
import { workloadKindOf } from '../../kinds';
import { valueAt } from '../../kinds/layout';
import { editOf, Size } from '../edits/edit';
import { Severity } from '../finding';
import { type Advice, problemsOf, type Rule } from '../rule';

/**
 * An apply sets a field that it once had and now lacks back to its default. The steps are the Kubernetes manual's:
 * "Migrating Deployments and StatefulSets to horizontal autoscaling", and "Transferring ownership" in Server-Side Apply.
 */
function stepsToRemove({ object, name, namespace }: Subject, field: string): string {
  const command = `kubectl apply edit-last-applied ${object.kind.toLowerCase()}/${name} -n ${namespace}`;
  return (
    'Where it runs already, take two steps, or its count falls to 1: ' +
    `first delete ${field} in ${command} (with server-side apply, apply the present count alone ` +
    'under another --field-manager). Only then apply the manifest without it.'
  );
}

function judge({ subject, target, min, max }: Autoscaler): Advice | undefined {
  // An object in the cluster always has a count, and an autoscaler with one count loses nothing that it had worked out.
  if (target === undefined || target.fromCluster || min === max) return undefined;
  const kind = workloadKindOf(target.object);
  const path = kind?.scalesShards ? ['spec', 'shards'] : kind?.layout.replicas;
  const written = valueAt<number>(target.object, path);
  if (path === undefined || written === undefined) return undefined;
  const field = path.join('.');
  const caution = stepsToRemove(target, field);
  return {
    subject: target,
    message:
      `It sets ${field} to ${written}, and autoscaler ${subject.name} moves that between ${min} and ${max}, ` +
      `so every apply puts it back to ${written}, whatever the load.`,
    remedy: `Remove ${field}, and leave the count to the autoscaler. ${caution}`,
    // Above the minimum, the count may be what the owner wants to start with.
    offer:
      written > min
        ? undefined
        : () => ({
            edits: editOf(target, { words: `remove ${field}`, size: Size.SETTING, caution, changes: [{ path }] }),
          }),
  };
}

export const replicasFightAutoscaler: Rule = {
  id: 'replicas-fight-autoscaler',
  severity: Severity.WARNING,
  summary: 'A manifest sets the count that an autoscaler controls.',
  check({ autoscalers, workloads }) {
    const ofReported = workloads.filter(isReported).flatMap(({ autoscaler }) => autoscaler ?? []);
    return problemsOf([...new Set([...autoscalers, ...ofReported])], judge);
  },
};
