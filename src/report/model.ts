import type { AvailabilityReport } from './report';
import type { Analysis } from '../analysis/result';
import type { Row } from '../analysis/row';
import type { FailureDomain } from '../inventory/losses';
import type { Outcome } from '../simulation/outcomes';

/** The event that `--show` names. */
export interface ShownEvent {
  readonly failure: FailureDomain;

  /** The worst first. */
  readonly touched: readonly { readonly row: Row; readonly outcome: Outcome }[];

  /** Not all their pods run, so no loss was tried on them. */
  readonly undrilled: readonly Row[];
}

/** What every format is made from. Its rows still have their outcomes. */
export interface Report extends AvailabilityReport {
  readonly workloads: Row[];
  readonly daemonSets: Row[];
  readonly groups: Row[];
  readonly event?: ShownEvent;

  /** What it was made from. */
  readonly analysis: Analysis;
}
