import { App, AppProps, Chart, Size } from 'cdk8s';
import { Cpu } from 'cdk8s-plus-28';
import { Loss, PlacementDefaults, TrafficDistribution, ZonalDeployment, ZonalStatefulSet, ZoneRollout } from 'cdk8s-ha';

/** A log store with a member in each zone, behind gateways that serve the clients of their own zone. */
export function createApp(props?: AppProps): App {
  const app = new App(props);
  const chart = new Chart(app, 'logs', { namespace: 'logs' });
  PlacementDefaults.set(app, { kubernetesVersion: '1.34', mustSurvive: [{ loss: Loss.ZONE }] });

  const zones = ['eu-west-1a', 'eu-west-1b', 'eu-west-1c'];
  const resources = { cpu: { request: Cpu.millis(500) }, memory: { request: Size.gibibytes(1) } };
  const securityContext = { user: 1000 };

  const store = new ZonalStatefulSet(chart, 'store', {
    metadata: { name: 'store' },
    zones,
    quorum: true,
    rollout: ZoneRollout.ROLLOUT_OPERATOR,
    containers: [
      { image: 'example.org/store:3.5', args: ['--zone=$(ZONE)'], portNumber: 9095, resources, securityContext },
    ],
    volumeClaimTemplates: [{ name: 'data', storage: Size.gibibytes(50) }],
  });
  for (const set of store.sets) set.containers[0].mount('/data', set.claimVolume('data'));

  const gateway = new ZonalDeployment(chart, 'gateway', {
    metadata: { name: 'gateway' },
    zones,
    autoscaling: { minReplicas: 2, maxReplicas: 6 },
    containers: [{ image: 'example.org/gateway:1.2', portNumber: 8080, resources, securityContext }],
  });
  gateway.exposeViaService({ name: 'gateway', trafficDistribution: TrafficDistribution.SAME_ZONE });
  return app;
}

if (require.main === module) createApp({ outdir: 'dist/zonal' }).synth();
