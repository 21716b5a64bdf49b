import { podsRefused } from './pods-refused';
import { preemptsOthers } from './preempts-others';
import { scaleInUnspreads } from './scale-in-unspreads';
import { MANIFEST_RULES } from './manifest-rules';
import { autoscalerTargetsNothing } from './autoscaler-targets-nothing';
import { budgetAllowsNoEviction } from './budget-allows-no-eviction';
import { budgetSelectsNothing } from './budget-selects-nothing';
import { budgetsOverlap } from './budgets-overlap';
import { drainBlocked } from './drain-blocked';
import { fieldTooNew } from './field-too-new';
import { noBudget } from './no-budget';
import { noReadinessProbe } from './no-readiness-probe';
import { noSpread } from './no-spread';
import { notSimulated } from './not-simulated';
import { podsPending } from './pods-pending';
import { quorumLost } from './quorum-lost';
import { rolloutStuck } from './rollout-stuck';
import { singleNode } from './single-node';
import { singleReplica } from './single-replica';
import { singleZone } from './single-zone';
import { spreadSelectorMismatch } from './spread-selector-mismatch';
import { toleratesNodeFailure } from './tolerates-node-failure';
import { topologyKeyMissing } from './topology-key-missing';
import { zoneLossUnrecovered } from './zone-loss-unrecovered';
import type { Rule } from '../rule';

/** In the order in which they run, and in which one object's findings are reported. */
export const RULES: readonly Rule[] = [
  podsPending,
  podsRefused,
  rolloutStuck,
  drainBlocked,
  singleNode,
  quorumLost,
  spreadSelectorMismatch,
  budgetAllowsNoEviction,
  budgetsOverlap,
  fieldTooNew,
  singleReplica,
  noSpread,
  noBudget,
  singleZone,
  toleratesNodeFailure,
  zoneLossUnrecovered,
  scaleInUnspreads,
  preemptsOthers,
  topologyKeyMissing,
  noReadinessProbe,
  budgetSelectsNothing,
  autoscalerTargetsNothing,
  ...MANIFEST_RULES,
  notSimulated,
];
