import { Severity } from '../finding';
import { problemsOf, type Rule } from '../rule';

export const autoscalerTargetsNothing: Rule = {
  id: 'autoscaler-targets-nothing',
  severity: Severity.WARNING,
  summary: "An autoscaler's target is not among the manifests.",
  reportsAbsence: 'workloads',
  check: ({ autoscalers }) =>
    problemsOf(
      autoscalers.filter(({ target }) => target === undefined),
      ({ subject, reference }) => ({
        message: `Autoscaler ${subject.name} scales ${reference}, and the manifests have none in namespace ${subject.namespace}.`,
        remedy: "Correct scaleTargetRef, or put the autoscaler in its target's namespace.",
      }),
    ),
};
