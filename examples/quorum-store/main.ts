import { App, AppProps, Chart, Size } from 'cdk8s';
import { PodManagementPolicy, Probe } from 'cdk8s-plus-28';
import { HighlyAvailableStatefulSet } from 'cdk8s-ha';

/** A replicated store of five members that keeps its majority when any one of three zones is lost. */
export function createApp(props?: AppProps): App {
  const app = new App(props);
  const chart = new Chart(app, 'store', { namespace: 'store' });

  const store = new HighlyAvailableStatefulSet(chart, 'members', {
    metadata: { name: 'store' },
    selectorLabels: { 'app.kubernetes.io/name': 'store' },
    replicas: 5,
    quorum: true,
    // No member is ready before it has found a majority, so they must start together.
    podManagementPolicy: PodManagementPolicy.PARALLEL,
    securityContext: { user: 1000, fsGroup: 1000 },
    containers: [
      {
        image: 'example.org/store:3.5',
        ports: [
          { name: 'client', number: 2379 },
          { name: 'peer', number: 2380 },
        ],
        readiness: Probe.fromHttpGet('/ready', { port: 2379 }),
      },
    ],
    volumeClaimTemplates: [{ name: 'data', storage: Size.gibibytes(20) }],
  });
  store.containers[0].mount('/var/lib/store', store.claimVolume('data'));
  return app;
}

if (require.main === module) createApp({ outdir: 'dist/quorum-store' }).synth();
