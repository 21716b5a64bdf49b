import { App, AppProps, Chart, Size } from 'cdk8s';
import { Cpu, Probe, TaintEffect } from 'cdk8s-plus-28';
import { HighlyAvailableDeployment, PlacementDefaults } from 'cdk8s-ha';

/** A web front end of a fixed size and an autoscaled API, both kept on production nodes. */
export function createApp(props?: AppProps): App {
  const app = new App(props);
  const chart = new Chart(app, 'shop', { namespace: 'shop' });
  PlacementDefaults.set(chart, { kubernetesVersion: '1.34', environment: 'production' });

  const resources = {
    cpu: { request: Cpu.millis(250) },
    memory: { request: Size.mebibytes(256), limit: Size.mebibytes(256) },
  };
  const securityContext = { user: 1000 };

  const web = new HighlyAvailableDeployment(chart, 'web', {
    containers: [{ image: 'example.org/web:1.4', portNumber: 8080, resources, securityContext }],
    replicas: 6,
    extraTolerations: [{ key: 'node-role.kubernetes.io/node', effect: TaintEffect.NO_EXECUTE }],
  });
  web.exposeViaIngress('/');

  const api = new HighlyAvailableDeployment(chart, 'api', {
    metadata: { name: 'api' },
    selectorLabels: { 'app.kubernetes.io/name': 'api' },
    autoscaling: { maxReplicas: 12 },
    containers: [
      {
        image: 'example.org/api:2.0',
        portNumber: 9000,
        readiness: Probe.fromHttpGet('/ready'),
        resources,
        securityContext,
      },
    ],
  });
  api.exposeViaService({ name: 'api' });
  return app;
}

if (require.main === module) createApp({ outdir: 'dist/web-service' }).synth();
