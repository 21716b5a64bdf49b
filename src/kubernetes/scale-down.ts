import { isPaused } from './scaling';
import type { KubeObject } from './types';

/** An autoscaler's `behavior.scaleDown`. */
export interface ScaleDownRules {
  readonly selectPolicy?: string;
  readonly policies?: readonly { readonly type: string; readonly value: number }[];
}

export function scaleDownRulesOf(autoscaler: KubeObject): ScaleDownRules | undefined {
  if (isPaused(autoscaler, 'paused-scale-in')) return { selectPolicy: 'Disabled' };
  const { spec } = autoscaler;
  return (spec?.behavior ?? spec?.advanced?.horizontalPodAutoscalerConfig?.behavior)?.scaleDown;
}

/** The count after one step down from `count`, once the load is gone. Undefined when the autoscaler never goes down. */
export function nextCountDown(rules: ScaleDownRules | undefined, count: number, min: number): number | undefined {
  const { selectPolicy = 'Max', policies = [] } = rules ?? {};
  if (selectPolicy === 'Disabled') return undefined;
  if (policies.length === 0) return min;
  const proposals = policies.map(({ type, value }) =>
    type === 'Pods' ? count - value : Math.trunc(count * (1 - value / 100)),
  );
  // `Max` is the policy that allows the greatest change.
  const proposal = selectPolicy === 'Min' ? Math.max(...proposals) : Math.min(...proposals);
  return Math.max(min, Math.min(proposal, count - 1));
}
