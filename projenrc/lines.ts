/** A cdk8s-plus line. Each has a package of its own, built from the same source. */
export interface Line {
  readonly packageName: string;
  readonly cdk8sPlus: string;

  /** The release that the package is built against, and the oldest that it accepts. */
  readonly since: string;
}

/** The field of package.json that lists the lines. The source imports the first. */
export const LINES_FIELD = 'cdk8sPlusLines';
