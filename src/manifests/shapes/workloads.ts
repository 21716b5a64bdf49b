import { countOrPercent, labelSelector, replicas } from './common';
import { IN_POD_SPEC, podTemplate, runnablePodSpec } from './pod';
import { claimTemplate } from './storage';
import type { WrittenStrategy } from '../../kinds/update';
import { formatSelector, isEmptySelector, matchesSelector } from '../../kubernetes/selectors';
import type { LabelSelector, PodTemplateSpec } from '../../kubernetes/types';
import { checked, FieldError, flag, integer, listOf, oneOf, orEmpty, type Shape, text } from '../../validation/shape';
import { type Fields, struct } from '../../validation/struct';

const template = podTemplate(runnablePodSpec, ['spec']);

export const SURGE_FIELDS = { maxSurge: countOrPercent(), maxUnavailable: countOrPercent(100) };

function strategy(otherTypes: readonly string[], fields: Fields): Shape<WrittenStrategy> {
  const shape = struct<WrittenStrategy>(
    { type: orEmpty(oneOf('RollingUpdate', ...otherTypes)), rollingUpdate: struct(fields, { closed: true }) },
    { closed: true },
  );
  return checked(shape, ({ type, rollingUpdate }) => {
    if (type === 'Recreate' && rollingUpdate !== undefined) {
      throw new FieldError('cannot be set with type: Recreate.', 'rollingUpdate');
    }
    if (
      [rollingUpdate?.maxSurge, rollingUpdate?.maxUnavailable].every((amount) => parseInt(String(amount), 10) === 0)
    ) {
      throw new FieldError(
        'cannot be 0 when maxSurge is 0: no pod could ever be replaced.',
        'rollingUpdate',
        'maxUnavailable',
      );
    }
  });
}

export const deploymentStrategy = strategy(['Recreate'], SURGE_FIELDS);
export const statefulSetStrategy = strategy(['OnDelete', 'Recreate'], {
  partition: integer(0),
  maxUnavailable: countOrPercent(100),
});

function controllerSpec(fields: Fields): Shape {
  const shape = struct<{ selector: LabelSelector; template: PodTemplateSpec; minReadySeconds?: number }>(
    { selector: labelSelector, template, minReadySeconds: integer(0), ...fields },
    { required: ['selector', 'template'], misplaced: IN_POD_SPEC },
  );
  return checked(shape, (spec, written) => {
    const matchLabels = spec.template.metadata?.labels;
    if (isEmptySelector(spec.selector)) {
      throw new FieldError("must not be empty. Give it matchLabels with the pods' labels.", 'selector');
    }
    if (written && !matchesSelector(spec.selector, matchLabels)) {
      throw new FieldError(
        `is ${formatSelector(spec.selector)}, which does not match the template's labels: ${formatSelector({ matchLabels })}.`,
        'selector',
      );
    }
  });
}

export const deploymentSpec = controllerSpec({ replicas, strategy: deploymentStrategy, paused: flag });
export const replicaSetSpec = controllerSpec({ replicas });
export const daemonSetSpec = controllerSpec({ updateStrategy: strategy(['OnDelete'], SURGE_FIELDS) });
export const statefulSetSpec = controllerSpec({
  replicas,
  serviceName: text,
  revisionHistoryLimit: integer(),
  updateStrategy: statefulSetStrategy,
  podManagementPolicy: orEmpty(oneOf('OrderedReady', 'Parallel')),
  volumeClaimTemplates: listOf(claimTemplate),
  ordinals: struct({ start: integer(0) }),
});

export const jobSpec = struct(
  {
    parallelism: integer(0),
    completions: integer(0),
    completionMode: text,
    suspend: flag,
    manualSelector: flag,
    selector: labelSelector,
    template,
  },
  { required: ['template'], misplaced: IN_POD_SPEC },
);
export const cronJobSpec = struct(
  { suspend: flag, jobTemplate: struct({ spec: jobSpec }, { required: ['spec'] }) },
  { required: ['jobTemplate'] },
);
