// The one file that imports cdk8s-plus. Each line's package is built with that line's name here.
import type { MinorVersion } from '../../kubernetes/version';

export * from 'cdk8s-plus-28';

// eslint-disable-next-line @typescript-eslint/no-require-imports -- jsii does not compile JSON modules.
export const CDK8S_PLUS: string = require('cdk8s-plus-28/package.json').name;

/** The Kubernetes version that the line is for. */
export const LINE: MinorVersion = Number(CDK8S_PLUS.split('-').at(-1));
