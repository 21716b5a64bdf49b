import { labels, readyCondition, resourceList, taint } from './common';
import { type KarpenterNodePoolSpec, secondsOfDuration } from '../../kubernetes/karpenter';
import type { Requirement } from '../../kubernetes/types';
import { checked, FieldError, integer, listOf, nonEmptyText, oneOf, quote, text } from '../../validation/shape';
import { struct } from '../../validation/struct';
import { LIMITS } from '../limits';

/** Karpenter has two more operators than a node selector. */
const BOUNDS = ['Gt', 'Lt', 'Gte', 'Lte'];

const requirement = checked(
  struct<Requirement>(
    { key: nonEmptyText, operator: oneOf('In', 'NotIn', 'Exists', 'DoesNotExist', ...BOUNDS), values: listOf(text) },
    { required: ['key', 'operator'] },
  ),
  ({ operator, values = [] }) => {
    if (operator === 'In' && values.length === 0) {
      throw new FieldError('needs at least one value with the operator In.', 'values');
    }
    if (BOUNDS.includes(operator) && (values.length !== 1 || !/^\d+$/.test(values[0]))) {
      throw new FieldError(`needs exactly one whole number with the operator ${operator}.`, 'values');
    }
  },
);

const duration = checked(text, (value) => {
  if (secondsOfDuration(value) !== undefined) return;
  throw new FieldError(`must be a time in hours, minutes and seconds, such as 1h30m, but is ${quote(value)}.`);
});

const kubelet = struct({ maxPods: integer(0) });

/** The spec of a karpenter.sh NodePool. */
export const karpenterNodePoolSpec = struct<KarpenterNodePoolSpec>(
  {
    template: struct({
      metadata: struct({ labels }),
      spec: struct(
        {
          requirements: listOf(requirement),
          taints: listOf(taint),
          startupTaints: listOf(taint),
          nodeClassRef: struct({ group: text, kind: text, name: text }),
          terminationGracePeriod: duration,
          kubelet,
        },
        { misplaced: { fields: ['limits', 'weight'], home: "in the NodePool's own spec" } },
      ),
    }),
    limits: resourceList,
    weight: integer(1, 100),
    replicas: integer(0, LIMITS.nodes),
  },
  { misplaced: { fields: ['requirements', 'taints', 'startupTaints'], home: 'under template.spec' } },
);

export const ec2NodeClassSpec = struct({ kubelet });
export const ec2NodeClassStatus = struct({ subnets: listOf(struct({ zone: text })), conditions: readyCondition });
