/** What the scheduler does with a pod that would break a spread constraint. */
export enum WhenUnsatisfiable {
  /** Hard: the pod stays Pending. */
  DO_NOT_SCHEDULE = 'DoNotSchedule',

  /** Soft: the pod runs on the node that does the least harm. */
  SCHEDULE_ANYWAY = 'ScheduleAnyway',
}

/** Whether nodes that the pod cannot use still count as places to spread over. */
export enum NodeInclusionPolicy {
  /** Only nodes that the pod can use count. */
  HONOR = 'Honor',

  /** Every node counts. */
  IGNORE = 'Ignore',
}

/** How a toleration compares with a taint's value. */
export enum TolerationOperator {
  /** The values must be equal. */
  EQUAL = 'Equal',

  /** Any value will do. */
  EXISTS = 'Exists',
}

/** When a pod that runs but is not ready may be evicted. */
export enum UnhealthyPodEvictionPolicy {
  /** Always, so that a crash loop cannot block a drain. */
  ALWAYS_ALLOW = 'AlwaysAllow',

  /** Only while the budget is met. */
  IF_HEALTHY_BUDGET = 'IfHealthyBudget',
}
