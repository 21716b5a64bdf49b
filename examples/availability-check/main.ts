import { join } from 'node:path';
import { App, AppProps, Chart, Size } from 'cdk8s';
import { Cpu, Deployment } from 'cdk8s-plus-28';
import { AvailabilityCheck, FailOn, HighlyAvailableDeployment } from 'cdk8s-ha';

export const CLUSTER_FILE = join(__dirname, 'cluster.yaml');

const web = {
  metadata: { name: 'web' },
  replicas: 6,
  containers: [
    {
      image: 'example.org/web:1.4',
      portNumber: 8080,
      resources: { cpu: { request: Cpu.millis(250) }, memory: { request: Size.mebibytes(256) } },
    },
  ],
};

/** Looks safe, and fails the check: `spread: true` allows one pod in each zone, so three of the six never run. */
export function createFailingApp(props?: AppProps): App {
  const app = new App(props);
  new Deployment(new Chart(app, 'shop'), 'web', { ...web, spread: true }).exposeViaService();
  return app;
}

/** The same workload, mended. */
export function createApp(props?: AppProps): App {
  const app = new App(props);
  new HighlyAvailableDeployment(new Chart(app, 'shop'), 'web', web).exposeViaService();
  return app;
}

// With --failing, the synth throws and says why.
if (require.main === module) {
  const check = new AvailabilityCheck({ clusterFile: CLUSTER_FILE, failOn: FailOn.WARNING });
  check.synth(
    process.argv.includes('--failing')
      ? createFailingApp({ outdir: 'dist/availability-check-failing' })
      : createApp({ outdir: 'dist/availability-check' }),
  );
}
