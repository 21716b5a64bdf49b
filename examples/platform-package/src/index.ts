import { Size } from 'cdk8s';
import { HighlyAvailableDeployment, PlacementDefaults, PlacementOptions } from 'cdk8s-ha';
import { Cpu, Probe, TaintEffect } from 'cdk8s-plus-28';
import { Construct } from 'constructs';

/** Where workloads run on this platform. No team can undo it. Call it once, on the app or a chart. */
export function applyPlatformPolicy(scope: Construct, environment: 'staging' | 'production'): void {
  PlacementDefaults.enforce(scope, {
    kubernetesVersion: '1.34',
    environment,
    extraTolerations: [{ key: 'example.org/environment', value: environment, effect: TaintEffect.NO_SCHEDULE }],
    zoneSpread: { enabled: true },
    disruptionBudget: { enabled: true },
  });
}

export interface WebServiceProps extends PlacementOptions {
  /** The name of the Deployment and its Service. */
  readonly name: string;
  readonly image: string;
  readonly replicas?: number;
}

/** An HTTP service as this platform runs them. Teams can pass any placement option that the policy leaves free. */
export class WebService extends HighlyAvailableDeployment {
  constructor(scope: Construct, id: string, { name, image, ...rest }: WebServiceProps) {
    super(scope, id, {
      ...rest,
      metadata: { name },
      selectorLabels: { 'app.kubernetes.io/name': name },
      containers: [
        {
          image,
          portNumber: 8080,
          readiness: Probe.fromHttpGet('/ready'),
          resources: {
            cpu: { request: Cpu.millis(250) },
            memory: { request: Size.mebibytes(256), limit: Size.mebibytes(256) },
          },
          securityContext: { user: 1000 },
        },
      ],
    });
    this.exposeViaService({ name });
  }
}
