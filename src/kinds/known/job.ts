import type { LabelSelector, Labels } from '../../kubernetes/types';
import { JOB_NAME_LABEL } from '../../kubernetes/well-known';
import { nameOf, type KindInfo } from '../kind-info';
import { type Path, podTemplateAt, templateOf, valueAt } from '../layout';

interface JobSpec {
  readonly parallelism?: number;
  readonly manualSelector?: boolean;
  readonly selector?: LabelSelector;
}

/** A kind that holds a Job's spec. Where Jobs get their names at run time, the object's own stands in. */
function jobKind(group: string, kind: string, specPath: Path, operatorLabels?: (name: string) => Labels): KindInfo {
  const layout = {
    ...podTemplateAt([...specPath, 'template']),
    selector: [...specPath, 'selector'],
    replicas: [...specPath, 'parallelism'],
  };
  return {
    group,
    kind,
    layout,
    unscalable: true,
    podSets(object) {
      const name = nameOf(object);
      const spec = valueAt<JobSpec>(object, specPath);
      // The Job controller adds these to a Job's pods.
      const jobLabels = { [JOB_NAME_LABEL]: name, 'batch.kubernetes.io/job-name': name };
      const manualSelector = spec?.manualSelector ? spec.selector : undefined;
      return [
        {
          name,
          controller: 'Job',
          replicas: spec?.parallelism,
          selector: manualSelector ?? { matchLabels: { [JOB_NAME_LABEL]: name } },
          template: templateOf(object, layout, { ...operatorLabels?.(name), ...(!spec?.manualSelector && jobLabels) }),
        },
      ];
    },
  };
}

export const job = jobKind('batch', 'Job', ['spec']);
export const cronJob = jobKind('batch', 'CronJob', ['spec', 'jobTemplate', 'spec']);
export const kedaScaledJob = jobKind('keda.sh', 'ScaledJob', ['spec', 'jobTargetRef'], (name) => ({
  'scaledjob.keda.sh/name': name,
}));
