import * as fs from 'node:fs';
import * as os from 'node:os';
import * as path from 'node:path';
import { App, Chart } from 'cdk8s';
import { containers } from './synth';
import {
  AvailabilityCheck,
  CoreDnsDeployment,
  FailOn,
  HighlyAvailableDeployment,
  HighlyAvailableStatefulSet,
  PlacementDefaults,
} from '../../../src';

const nodePools = [{ name: 'pool', zones: ['a', 'b', 'c'], cpu: '16', memory: '64Gi', minNodes: 6, maxNodes: 6 }];

test.each(['1.25', '1.28', '1.34'])(
  'for %s, the defaults of every construct raise no finding on a healthy cluster',
  (kubernetesVersion) => {
    for (const dns of [{}, { autoscaling: {} }]) {
      const app = new App({ outdir: fs.mkdtempSync(path.join(os.tmpdir(), 'cdk8s-ha-defaults-')) });
      const chart = new Chart(app, 'all');
      PlacementDefaults.set(app, { kubernetesVersion });
      new HighlyAvailableDeployment(chart, 'web', { containers: containers() }).exposeViaService();
      new HighlyAvailableStatefulSet(chart, 'db', { containers: containers(), replicas: 2 });
      new HighlyAvailableStatefulSet(chart, 'store', { containers: containers(), replicas: 3, quorum: true });
      new CoreDnsDeployment(chart, 'dns', dns);
      try {
        const { workloads } = new AvailabilityCheck({ nodePools, kubernetesVersion, failOn: FailOn.WARNING }).synth(
          app,
        );
        expect(workloads.length).toBeGreaterThanOrEqual(4);
      } finally {
        fs.rmSync(app.outdir, { recursive: true });
      }
    }
  },
);
