import { meshOf, namespaceMetadata } from '../../inventory/admission/meshes';
import type { Subject } from '../../inventory/catalog';
import { hasRow, isJudged } from '../../inventory/workload';
import { ADMISSION_GROUP } from '../../kubernetes/webhooks';
import { groupBy } from '../../support/collections';
import { listed } from '../../support/words';
import { Severity } from '../finding';
import { type Problem, problemsOf, type Rule, type RuleContext } from '../rule';
import { eligibleAmong } from '../spreading';
import { mutatesPods, perPodLabelIn, unknownWorkloads, unmodelledIn } from '../unmodelled';

const TRY_IT = 'Try it on a real cluster, then suppress this finding with the reason.';
const KARPENTER_LABELS = ['karpenter.sh/nodepool', 'karpenter.sh/provisioner-name'];

/** The cause is the cluster's, so the finding is on the first node that Karpenter made. */
function karpenter({ nodes, pools, workloads, locateNode }: RuleContext): Problem[] {
  const hasPools = pools.karpenter.length > 0 || pools.groups.some(({ provider }) => provider === undefined);
  const made = hasPools
    ? []
    : nodes.filter(({ labels, provider }) => !provider && KARPENTER_LABELS.some((key) => key in labels));
  if (!workloads.some((workload) => isJudged(workload) && eligibleAmong(made, workload).length > 0)) return [];
  return [
    {
      subject: locateNode(made[0].name),
      message: 'Karpenter starts nodes for this cluster, and the drills used only those that were given.',
      remedy: 'Give its NodePools too: among the manifests, in the dump or with --node-pools.',
    },
  ];
}

/** One finding for a mesh, on the Namespace that asks for it, or else on the first workload that does. */
function meshes({ workloads, catalog }: RuleContext): Problem[] {
  const meshed = workloads.filter((each) => isJudged(each) && each.assumedMesh !== undefined);
  return [...groupBy(meshed, ({ assumedMesh }) => assumedMesh)].map(([mesh, found]) => {
    const namespace = catalog.findClusterWide('Namespace', found[0].namespace);
    const asksForIt = namespace && meshOf({}, namespaceMetadata(namespace.name, namespace.object)) !== undefined;
    return {
      subject: asksForIt ? namespace : found[0].subject,
      message:
        `The check leaves out the real size of the sidecar that ${mesh} injects into ` +
        `${listed(found.map(({ subject }) => subject.id))}. It went by their annotations and the mesh's defaults.`,
      remedy: 'Give it a dump of the cluster with --cluster, in which a pod of that namespace has the sidecar.',
    };
  });
}

/** Objects that change other objects' pods. They matter only where a drill ran. */
function bystanders(context: RuleContext): Problem[] {
  const { catalog, budgets } = context;
  const leftOut = (subjects: readonly Subject[], what: string): Problem[] =>
    subjects.map((subject) => ({ subject, message: `The drills leave out ${what}.`, remedy: TRY_IT }));
  // What the cluster's own webhooks add shows in its pods.
  const mutators = (kind: string): Subject[] =>
    catalog.all(ADMISSION_GROUP, kind).filter((subject) => subject.live === undefined && mutatesPods(subject, context));
  const resizers = catalog
    .all('autoscaling.k8s.io', 'VerticalPodAutoscaler')
    .filter(({ object }) => object.spec?.updatePolicy?.updateMode !== 'Off');
  const perMember = budgets.filter(({ spec }) => perPodLabelIn(spec.selector)).map(({ subject }) => subject);
  return [
    ...leftOut(mutators('MutatingWebhookConfiguration'), 'what this webhook changes in new pods'),
    ...leftOut(mutators('MutatingAdmissionPolicy'), 'what this policy changes in new pods'),
    ...leftOut(resizers, 'the requests that this autoscaler sets'),
    ...leftOut(perMember, 'a budget for single members of a StatefulSet'),
  ];
}

export const notSimulated: Rule = {
  id: 'not-simulated',
  severity: Severity.WARNING,
  summary: 'Something affects placement that the check does not model.',
  isCoverageGap: true,
  check: (context) => [
    ...unknownWorkloads(context.catalog)
      .filter(({ fromCluster }) => !fromCluster)
      .map((subject) => ({
        subject,
        message:
          `${subject.object.kind} (${subject.object.apiVersion}) has a pod template, ` +
          `and the check does not know the kind, so it left its pods out.`,
        remedy: 'Check the workloads that its operator makes, from kubectl get.',
      })),
    ...problemsOf(context.workloads.filter(hasRow), (workload) => {
      const phrases = unmodelledIn(workload, context.results.get(workload), context);
      return phrases.length > 0
        ? { message: `The check leaves out ${phrases.join('; ')}.`, remedy: TRY_IT }
        : undefined;
    }),
    ...meshes(context),
    ...(context.results.size > 0 ? [...karpenter(context), ...bystanders(context)] : []),
  ],
};
