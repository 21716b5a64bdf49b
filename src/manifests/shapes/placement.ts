import { labels, labelSelector, requirements, taintEffect } from './common';
import type { PodAffinityTerm, Toleration, TopologySpreadConstraint } from '../../kubernetes/types';
import {
  checked,
  FieldError,
  integer,
  listOf,
  nonEmptyText,
  oneOf,
  orEmpty,
  quote,
  text,
} from '../../validation/shape';
import { struct } from '../../validation/struct';

const CLOSED = { closed: true };
const weight = integer(1, 100);
const inclusionPolicy = oneOf('Honor', 'Ignore');

const toleration = checked(
  struct<Toleration>(
    {
      key: orEmpty(text),
      operator: orEmpty(text),
      value: text,
      effect: orEmpty(taintEffect),
      tolerationSeconds: integer(),
    },
    CLOSED,
  ),
  ({ key, operator = 'Equal', value, effect, tolerationSeconds }, written) => {
    // A live cluster may have let in operators that are behind a feature gate.
    if (!written) return;
    if (!['Equal', 'Exists', 'Gt', 'Lt'].includes(operator)) {
      throw new FieldError(`must be one of Equal, Exists, but is ${quote(operator)}.`, 'operator');
    }
    if (key === undefined && operator !== 'Exists') {
      throw new FieldError('must be Exists in a toleration without a key.', 'operator');
    }
    if (operator === 'Exists' && value) throw new FieldError('must be empty with the operator Exists.', 'value');
    if (tolerationSeconds !== undefined && effect !== 'NoExecute') {
      throw new FieldError('needs effect: NoExecute.', 'tolerationSeconds');
    }
  },
);

function needSelectorForKeys(term: PodAffinityTerm): void {
  const keys = (['matchLabelKeys', 'mismatchLabelKeys'] as const).find((field) => term[field]?.length);
  if (keys !== undefined && term.labelSelector === undefined) {
    throw new FieldError('needs a labelSelector beside it.', keys);
  }
}

const constraint = checked(
  struct<TopologySpreadConstraint>(
    {
      maxSkew: integer(1),
      topologyKey: nonEmptyText,
      whenUnsatisfiable: oneOf('DoNotSchedule', 'ScheduleAnyway'),
      labelSelector,
      minDomains: integer(1),
      nodeAffinityPolicy: inclusionPolicy,
      nodeTaintsPolicy: inclusionPolicy,
      matchLabelKeys: listOf(text),
    },
    {
      required: ['maxSkew', 'topologyKey', 'whenUnsatisfiable'],
      misplaced: { fields: ['matchLabels', 'matchExpressions', 'selector'], home: 'under labelSelector' },
    },
  ),
  (value) => {
    if (value.minDomains !== undefined && value.whenUnsatisfiable !== 'DoNotSchedule') {
      throw new FieldError('needs whenUnsatisfiable: DoNotSchedule.', 'minDomains');
    }
    needSelectorForKeys(value);
  },
);

const topologySpreadConstraints = checked(listOf(constraint), (list) => {
  const seen = new Set<string>();
  list.forEach(({ topologyKey, whenUnsatisfiable }, index) => {
    const pair = `${quote(topologyKey)} with ${whenUnsatisfiable}`;
    if (seen.has(pair)) throw new FieldError(`repeats ${pair}. Keep one of the two.`, index);
    seen.add(pair);
  });
});

const nodeTerm = struct(
  {
    matchExpressions: requirements('In', 'NotIn', 'Exists', 'DoesNotExist', 'Gt', 'Lt'),
    matchFields: requirements('In', 'NotIn'),
  },
  CLOSED,
);

export const nodeSelectorTerms = checked(listOf(nodeTerm), (terms) => {
  if (terms.length === 0) throw new FieldError('needs at least one term.');
});

export const nodeAffinity = struct(
  {
    requiredDuringSchedulingIgnoredDuringExecution: struct(
      { nodeSelectorTerms },
      { required: ['nodeSelectorTerms'], ...CLOSED },
    ),
    preferredDuringSchedulingIgnoredDuringExecution: listOf(
      struct({ weight, preference: nodeTerm }, { required: ['weight', 'preference'], ...CLOSED }),
    ),
  },
  CLOSED,
);

const podAffinityTerm = checked(
  struct<PodAffinityTerm>(
    {
      topologyKey: nonEmptyText,
      labelSelector,
      namespaces: listOf(text),
      namespaceSelector: labelSelector,
      matchLabelKeys: listOf(text),
      mismatchLabelKeys: listOf(text),
    },
    { required: ['topologyKey'], ...CLOSED },
  ),
  needSelectorForKeys,
);

export const podAffinity = struct(
  {
    requiredDuringSchedulingIgnoredDuringExecution: listOf(podAffinityTerm),
    preferredDuringSchedulingIgnoredDuringExecution: listOf(
      struct({ weight, podAffinityTerm }, { required: ['weight', 'podAffinityTerm'], ...CLOSED }),
    ),
  },
  CLOSED,
);

/** The fields of a pod that choose its node, which operators' kinds have too. */
export const PLACEMENT_FIELDS = {
  nodeSelector: labels,
  affinity: struct({ nodeAffinity, podAffinity, podAntiAffinity: podAffinity }, CLOSED),
  tolerations: listOf(toleration),
  topologySpreadConstraints,
  priorityClassName: orEmpty(text),
  schedulerName: orEmpty(text),
};
