import { library } from './load-library';
import type { AvailabilityCheckOptions } from './options';

/** The availability check as a plugin for the `validations` of cdk8s.yaml. Its `properties` are the options. */
export class AvailabilityValidation {
  private readonly options: AvailabilityCheckOptions;

  public constructor(options: AvailabilityCheckOptions = {}) {
    this.options = library().optionsOf('AvailabilityValidation', options);
  }

  /**
   * Called by `cdk8s synth`. Reports each finding as a violation.
   * @param context The `ValidationContext` of cdk8s-cli, which is no jsii type.
   */
  public async validate(context: any): Promise<void> {
    library().validate(context, this.options);
  }
}
