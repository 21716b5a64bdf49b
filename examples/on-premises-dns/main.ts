import { App, AppProps, Chart } from 'cdk8s';
import { TaintEffect } from 'cdk8s-plus-28';
import { CoreDnsDeployment, CoreDnsDistribution, PlacementDefaults } from 'cdk8s-ha';

/** The DNS of a kubespray cluster that is split into environments: it serves them all, and runs on production nodes only. */
export function createApp(props?: AppProps): App {
  const app = new App(props);
  const chart = new Chart(app, 'dns');
  PlacementDefaults.set(chart, { kubernetesVersion: '1.34' });

  new CoreDnsDeployment(chart, 'coredns', {
    distribution: CoreDnsDistribution.KUBESPRAY,
    // Its inventory has `enable_nodelocaldns: false`. Otherwise only the cluster's own names would come here.
    nodeLocalDns: false,
    environment: 'production',
    extraTolerations: [{ key: 'node-role.kubernetes.io/node', effect: TaintEffect.NO_EXECUTE }],
    autoscaling: { nodesPerReplica: 8, maxReplicas: 12 },
    upstreams: ['192.0.2.53', '192.0.2.54'],
    stubDomains: [{ domain: 'corp.example.org', upstreams: ['198.51.100.53'] }],
    hosts: [{ ip: '198.51.100.10', hostnames: ['registry.example.org'] }],
  });
  return app;
}

if (require.main === module) createApp({ outdir: 'dist/on-premises-dns' }).synth();
