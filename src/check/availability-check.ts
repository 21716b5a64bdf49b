import type { App } from 'cdk8s';
import { library } from './load-library';
import type { AvailabilityCheckOptions } from './options';
import type { AvailabilityReport } from '../report/report';

/** Works out, without a cluster, whether pods will run, roll out, drain and come back after a zone is lost. */
export class AvailabilityCheck {
  private readonly options: AvailabilityCheckOptions;

  public constructor(options: AvailabilityCheckOptions = {}) {
    this.options = library().optionsOf('AvailabilityCheck', options);
  }

  /**
   * Checks manifests and returns the report, whether or not it passed. Throws on bad input.
   * @param paths Files, and folders to read recursively. The default is `dist`.
   */
  public run(paths?: string[]): AvailabilityReport {
    return library().run(paths, this.options);
  }

  /** Checks every workload of the cluster in `clusterFile`, and returns the report, whether or not it passed. */
  public audit(): AvailabilityReport {
    return library().audit(this.options);
  }

  /** Synthesizes the app, checks the files that it wrote, prints warnings, and throws if the check fails. */
  public synth(app: App): AvailabilityReport {
    return library().synth(app, this.options);
  }
}
