import type { LimitRangeItem } from './defaults';
import { amountOf } from '../../kubernetes/pod-requests';
import { keysOf, labelValue } from '../../kubernetes/selectors';
import { affinityTermsOf } from '../../kubernetes/terms';
import type { Labels, PodSpec } from '../../kubernetes/types';
import type { Rejection } from '../workload';

/** The mistake that the API server finds only when a pod is made, so that the workload applies and never gets one. */
export function repeatedLabelKey(spec: PodSpec, labels: Labels): Rejection | undefined {
  for (const { labelSelector, matchLabelKeys } of [
    ...(spec.topologySpreadConstraints ?? []),
    ...affinityTermsOf(spec),
  ]) {
    const repeated = matchLabelKeys?.find(
      (key) => labelValue(labels, key) !== undefined && keysOf(labelSelector).includes(key),
    );
    if (repeated === undefined) continue;
    return {
      by: 'validation',
      cause: `the API server refuses them, since ${repeated} is both in matchLabelKeys and in the labelSelector beside it`,
      remedy: `Remove ${repeated} from matchLabelKeys.`,
    };
  }
  return undefined;
}

/** A container that is outside the bounds of its namespace's LimitRange. `spec` has the defaults filled in. */
export function outsideLimitRange(spec: PodSpec, items: readonly LimitRangeItem[]): Rejection | undefined {
  if (items.length === 0) return undefined;
  for (const { name, resources } of [...(spec.containers ?? []), ...(spec.initContainers ?? [])]) {
    const { requests = {}, limits = {} } = resources ?? {};
    const bounds = [
      { what: 'request', amounts: requests, bound: 'the limit that it gets by default', most: limits },
      ...items.map((item) => ({ what: 'limit', amounts: limits, bound: 'the maximum', most: item.max ?? {} })),
    ];
    for (const { what, amounts, bound, most } of bounds) {
      const over = Object.keys(amounts).find(
        (key) => key in most && amountOf(key, amounts[key]) > amountOf(key, most[key]),
      );
      if (over) {
        return limitRangeRejection(
          `container ${name} has a ${over} ${what} of ${amounts[over]}, over ${bound}, ${most[over]}`,
        );
      }
    }
    for (const { min = {} } of items) {
      const under = Object.keys(min).find((key) => amountOf(key, requests[key]) < amountOf(key, min[key]));
      if (under) {
        return limitRangeRejection(
          `container ${name} requests ${requests[under]} ${under}, under the minimum, ${min[under]}`,
        );
      }
    }
  }
  return undefined;
}

function limitRangeRejection(fault: string): Rejection {
  return {
    by: 'limit-range',
    cause: `the namespace's LimitRange refuses them, since ${fault}`,
    remedy: 'Give the container requests and limits within the LimitRange, or widen that.',
  };
}
