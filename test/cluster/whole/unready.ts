import { countBy } from '../../../src/support/collections';
import { ControlPlane } from '../harness/control-plane';
import { hasStarted, isLive, isReady } from '../harness/owed';

/** What a pod shares with its replacement: the owner, the template and, where it has one, its name or its node. */
function lineageOf({ metadata, spec }): string {
  const { kind, uid } = metadata.ownerReferences?.[0] ?? metadata;
  const daemonsNode = spec.affinity?.nodeAffinity?.requiredDuringSchedulingIgnoredDuringExecution;
  const identity = { StatefulSet: metadata.name, DaemonSet: JSON.stringify(daemonsNode) }[kind];
  return [uid, metadata.labels?.['controller-revision-hash'], identity].join();
}

/** Makes the replacement of a pod that is not ready fail too, until its template changes. */
export class UnreadyPods {
  private wanted = new Map<string, number>();

  constructor(
    private readonly plane: ControlPlane,
    private readonly pods: () => any[],
  ) {
    plane.mirror.on('Pod', this.inherit);
  }

  /** From now on, the pods that fail are those that are seen to. */
  takeStock() {
    const { failing, deadNodes } = this.plane.kubelet;
    const unready = this.pods().filter((pod) => hasStarted(pod) && !isReady(pod) && !deadNodes.has(pod.spec.nodeName));
    for (const { metadata } of this.pods()) failing.delete(metadata.uid);
    for (const { metadata } of unready) failing.add(metadata.uid);
    this.wanted = countBy(unready, lineageOf);
  }

  stop() {
    this.plane.mirror.off('Pod', this.inherit);
  }

  private readonly inherit = (pod) => {
    if (this.wanted.size === 0 || pod.status.conditions) return;
    const { failing } = this.plane.kubelet;
    const lineage = lineageOf(pod);
    const fails = (other) => isLive(other) && failing.has(other.metadata.uid) && lineageOf(other) === lineage;
    if (this.pods().filter(fails).length < (this.wanted.get(lineage) ?? 0)) failing.add(pod.metadata.uid);
  };
}
