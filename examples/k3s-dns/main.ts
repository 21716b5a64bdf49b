import { App, AppProps, Chart } from 'cdk8s';
import { CoreDnsDeployment, CoreDnsDistribution } from 'cdk8s-ha';

/** The DNS of a k3s cluster, spread over zones as well as nodes. */
export function createApp(props?: AppProps): App {
  const app = new App(props);
  new CoreDnsDeployment(new Chart(app, 'dns'), 'coredns', {
    distribution: CoreDnsDistribution.K3S,
    image: 'rancher/mirrored-coredns-coredns:1.14.3',
    replicas: 8,
  });
  return app;
}

if (require.main === module) createApp({ outdir: 'dist/k3s-dns' }).synth();
