import { App, AppProps, Chart, Duration, Size } from 'cdk8s';
import { Cpu, Deployment, NodeLabelQuery, PercentOrAbsolute } from 'cdk8s-plus-28';
import {
  HighlyAvailableDeployment,
  Loss,
  NodeProvider,
  Placement,
  PlacementDefaults,
  SpareCapacity,
  SpotUse,
} from 'cdk8s-ha';

/** A shop that says what it must survive, runs on spot nodes where it can afford to, and keeps room for a zone's loss. */
export function createApp(props?: AppProps): App {
  const app = new App(props);
  const chart = new Chart(app, 'shop', { namespace: 'shop' });
  PlacementDefaults.set(app, {
    kubernetesVersion: '1.34',
    spot: { provider: NodeProvider.KARPENTER },
    requireNodes: [NodeLabelQuery.is('kubernetes.io/os', 'linux')],
  });
  PlacementDefaults.enforce(app, { mustSurvive: [{ loss: Loss.NODE }] });
  Placement.all(app);

  const resources = { cpu: { request: Cpu.millis(500) }, memory: { request: Size.mebibytes(512) } };
  const securityContext = { user: 1000 };

  const web = new HighlyAvailableDeployment(chart, 'web', {
    metadata: { name: 'web' },
    containers: [{ image: 'example.org/web:1.4', portNumber: 8080, resources, securityContext }],
    replicas: 6,
    startsWithin: Duration.minutes(2),
    spot: { use: SpotUse.MIXED },
    mustSurvive: [
      { loss: Loss.ZONE, keep: PercentOrAbsolute.absolute(4), recoverWithin: Duration.minutes(3) },
      { loss: Loss.SPOT, keep: PercentOrAbsolute.percent(50) },
    ],
  });
  web.exposeViaService({ name: 'web' });
  new SpareCapacity(chart, 'spare', { metadata: { name: 'spare' }, workloads: [web] });

  new HighlyAvailableDeployment(chart, 'mailer', {
    metadata: { name: 'mailer' },
    containers: [{ image: 'example.org/mailer:2.1', portNumber: 9000, resources, securityContext }],
    spot: { use: SpotUse.PREFERRED },
    failoverAfter: Duration.minutes(1),
    autoscaling: {
      maxReplicas: 20,
      triggers: [
        {
          type: 'kafka',
          metadata: { bootstrapServers: 'kafka.shop:9092', consumerGroup: 'mailer', lagThreshold: '50' },
        },
      ],
    },
  });

  // Plain cdk8s-plus, which Placement.all brings under the policy.
  new Deployment(chart, 'admin', {
    metadata: { name: 'admin' },
    containers: [{ image: 'example.org/admin:1.0', resources, securityContext }],
    replicas: 2,
  });
  return app;
}

if (require.main === module) createApp({ outdir: 'dist/spot-shop' }).synth();
