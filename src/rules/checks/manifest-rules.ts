import { apiRemoved } from './api-removed';
import { autoscalerLacksRequests } from './autoscaler-lacks-requests';
import { blocksNodeRotation } from './blocks-node-rotation';
import { budgetTooLoose } from './budget-too-loose';
import { replicasFightAutoscaler } from './replicas-fight-autoscaler';
import { rolloutOutage } from './rollout-outage';
import { serviceNotOnEveryNode } from './service-not-on-every-node';
import { serviceSelectsNothing } from './service-selects-nothing';
import { webhookBlocksRecovery } from './webhook-blocks-recovery';
import type { Rule } from '../rule';

/** Rules that need no drill, and to which no drill's rule yields. */
export const MANIFEST_RULES: readonly Rule[] = [
  apiRemoved,
  rolloutOutage,
  budgetTooLoose,
  replicasFightAutoscaler,
  autoscalerLacksRequests,
  serviceSelectsNothing,
  serviceNotOnEveryNode,
  webhookBlocksRecovery,
  blocksNodeRotation,
];
