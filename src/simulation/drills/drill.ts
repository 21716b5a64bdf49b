import type { Recorder } from '../recorder';
import type { Trial } from '../trial';

/** Something that is done to the cluster, from the starting state. */
export interface Drill<Moment = unknown> {
  readonly name: string;

  /**
   * Changes the cluster, and yields whenever there is something to see. The trial undoes all of it afterwards,
   * and `trial.restoreAll` does so between two of its cases.
   */
  act(trial: Trial, recorder: Recorder): Iterable<Moment>;

  /** Writes down what is to be seen, while the cluster is as `act` left it. */
  record(moment: Moment, trial: Trial, recorder: Recorder): void;
}

export function runDrill<Moment>(drill: Drill<Moment>, trial: Trial, recorder: Recorder): void {
  for (const moment of drill.act(trial, recorder)) drill.record(moment, trial, recorder);
  trial.restoreAll();
}
