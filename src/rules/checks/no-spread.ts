import { HOSTNAME_LABEL } from '../../kubernetes/well-known';
import { addSpread } from '../edits/spread';
import { Severity } from '../finding';
import { problemsOf, type Rule } from '../rule';
import { termsAgainstItself } from '../spreading';

export const noSpread: Rule = {
  id: 'no-spread',
  severity: Severity.WARNING,
  summary: 'Nothing in the manifest keeps the replicas apart.',
  check: (context) =>
    problemsOf(context.judgedWorkloads, (workload) => {
      const { replicas, set } = workload;
      if (
        replicas === 1 ||
        set.template.spec?.topologySpreadConstraints?.length ||
        termsAgainstItself(workload).length > 0
      ) {
        return undefined;
      }
      return {
        message:
          `Its ${replicas} pods have no spread constraint and no anti-affinity against each other; ` +
          `only the scheduler's weak default keeps them apart.`,
        remedy:
          `Add topologySpreadConstraints on ${context.topologyKey} and ${HOSTNAME_LABEL}, ` +
          `as HighlyAvailableDeployment and Placement do.`,
        offer: () => ({ edits: addSpread(workload, context) }),
      };
    }),
};
