import { Severity } from '../finding';
import { type Problem, problemsOf, type Rule, type RuleContext } from '../rule';
import { eligibleAmong } from '../spreading';
import { mutatesPods, perPodLabelIn, unknownWorkloads, unmodelledIn } from '../unmodelled';

const TRY_IT = 'Try it on a real cluster, then suppress this finding with the reason.';
const KARPENTER_LABELS = ['karpenter.sh/nodepool', 'karpenter.sh/provisioner-name'];

/** Said once, on the first workload that may use such nodes, since one option settles it for all. */
function karpenter({ nodes, hasPools, workloads, catalog }: RuleContext): Problem[] {
  if (hasPools) return [];
  const made = nodes.filter(({ labels }) => KARPENTER_LABELS.some((key) => key in labels));
  const subject =
    workloads.find((workload) => eligibleAmong(made, workload).length > 0)?.subject ??
    catalog.all('karpenter.sh', 'NodePool')[0];
  return subject === undefined
    ? []
    : [
        {
          subject,
          message: 'Karpenter starts nodes for this cluster, and the drills used only those that were given.',
          remedy: 'Describe the nodes that it may start with --node-pools.',
        },
      ];
}

/** Objects that change other objects' pods. They matter only where a drill ran. */
function bystanders({ catalog, budgets }: RuleContext): Problem[] {
  const quotas = catalog
    .all('', 'ResourceQuota')
    .filter(({ object }) =>
      Object.keys(object.spec?.hard ?? {}).some((name) => /(^|[./])(cpu|memory|pods)$/.test(name)),
    );
  const resizers = catalog
    .all('autoscaling.k8s.io', 'VerticalPodAutoscaler')
    .filter(({ object }) => object.spec?.updatePolicy?.updateMode !== 'Off');
  return (
    [
      [
        catalog.all('admissionregistration.k8s.io', 'MutatingWebhookConfiguration').filter(mutatesPods),
        'what this webhook changes in new pods',
      ],
      [quotas, 'quotas, which can keep a pod from being created'],
      [
        catalog.all('', 'PersistentVolume').filter(({ object }) => object.spec?.nodeAffinity),
        'the nodes to which this volume ties its pod',
      ],
      [
        catalog.all('storage.k8s.io', 'StorageClass').filter(({ object }) => 'allowedTopologies' in object),
        'the zones to which this class limits volumes',
      ],
      [resizers, 'the requests that this autoscaler sets'],
      [
        budgets.filter(({ spec }) => perPodLabelIn(spec.selector)).map(({ subject }) => subject),
        'a budget for single members of a StatefulSet',
      ],
    ] as const
  ).flatMap(([subjects, what]) =>
    subjects.map((subject) => ({ subject, message: `The drills leave out ${what}.`, remedy: TRY_IT })),
  );
}

export const notSimulated: Rule = {
  id: 'not-simulated',
  severity: Severity.WARNING,
  summary: 'Something affects placement that the check does not model.',
  check: (context) => [
    ...unknownWorkloads(context.catalog).map((subject) => ({
      subject,
      message: `${subject.object.kind} (${subject.object.apiVersion}) has a pod template, and the check does not know the kind, so it left its pods out.`,
      remedy: 'Check the workloads that its operator makes, from kubectl get.',
    })),
    ...problemsOf(context.workloads, (workload) => {
      const phrases = unmodelledIn(workload, context.results.get(workload), context);
      return phrases.length > 0
        ? { message: `The check leaves out ${phrases.join('; ')}.`, remedy: TRY_IT }
        : undefined;
    }),
    ...(context.results.size > 0 ? [...karpenter(context), ...bystanders(context)] : []),
  ],
};
