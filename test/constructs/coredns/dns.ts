import { Testing } from 'cdk8s';
import { CoreDnsDeployment } from '../../../src';
import { ofKind, output } from '../workloads/synth';

/** The construct `test/dns`. Its props may be anything, as from plain JavaScript. */
export function dns(props = {}, chart = Testing.chart()) {
  return { chart, construct: new CoreDnsDeployment(chart, 'dns', { kubernetesVersion: '1.34', ...props }) };
}

export function synthDns(props = {}) {
  const result = output(dns(props).chart);
  return {
    ...result,
    service: ofKind(result.objects, 'Service')[0],
    corefile: ofKind(result.objects, 'ConfigMap')[0].data.Corefile,
  };
}
