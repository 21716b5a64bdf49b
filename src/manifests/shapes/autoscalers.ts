import { replicas } from './common';
import { checked, FieldError, integer, listOf, nonEmptyText, oneOf, type Shape, text } from '../../validation/shape';
import { type Fields, struct } from '../../validation/struct';

const behavior = struct({
  scaleDown: struct({
    selectPolicy: oneOf('Max', 'Min', 'Disabled'),
    policies: listOf(struct({ type: oneOf('Pods', 'Percent'), value: integer(1) }, { required: ['type', 'value'] })),
  }),
});

const resourceMetric = struct({
  name: text,
  container: text,
  target: struct({ type: text }),
  targetAverageUtilization: integer(),
});

function autoscalerSpec(min: string, max: string, required: readonly string[], fields: Fields): Shape {
  const scaleTargetRef = struct({ apiVersion: text, kind: text, name: nonEmptyText }, { required: ['name'] });
  const shape = struct(
    { scaleTargetRef, [min]: replicas, [max]: replicas, ...fields },
    { required: ['scaleTargetRef', ...required] },
  );
  return checked(shape, (spec) => {
    if (Number(spec[max]) < Number(spec[min])) {
      throw new FieldError(`is ${spec[max]}, but must not be below ${min}, which is ${spec[min]}.`, max);
    }
  });
}

export const horizontalPodAutoscalerSpec = autoscalerSpec('minReplicas', 'maxReplicas', ['maxReplicas'], {
  behavior,
  metrics: listOf(struct({ type: text, resource: resourceMetric, containerResource: resourceMetric })),
  targetCPUUtilizationPercentage: integer(),
});

/** Each scaler has keys of its own. */
const triggerMetadata = struct({ type: text, containerName: text }, { lenient: true });

export const scaledObjectSpec = autoscalerSpec('minReplicaCount', 'maxReplicaCount', [], {
  idleReplicaCount: replicas,
  advanced: struct({ horizontalPodAutoscalerConfig: struct({ behavior }) }),
  triggers: listOf(struct({ type: text, metricType: text, metadata: triggerMetadata })),
});
