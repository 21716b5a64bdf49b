import { ApiObject, App, AppProps, Chart } from 'cdk8s';
import { TaintEffect } from 'cdk8s-plus-28';
import { Placement, PlacementDefaults, WhenUnsatisfiable } from 'cdk8s-ha';

/** A CloudNativePG cluster whose primary and replicas fill the zones evenly, and its connection pooler. */
export function createApp(props?: AppProps, instances = 3): App {
  const app = new App(props);
  const chart = new Chart(app, 'postgres', { namespace: 'orders' });
  PlacementDefaults.set(chart, { environment: 'production' });

  const cluster = new ApiObject(chart, 'cluster', {
    apiVersion: 'postgresql.cnpg.io/v1',
    kind: 'Cluster',
    metadata: { name: 'orders' },
    spec: { instances, storage: { size: '50Gi' }, resources: { requests: { cpu: '2', memory: '4Gi' } } },
  });
  new Placement(chart, 'instances', {
    targets: [cluster],
    // A volume ties an instance to its zone for good, so it is better to wait for room in the right one.
    zoneSpread: { whenUnsatisfiable: WhenUnsatisfiable.DO_NOT_SCHEDULE },
    extraTolerations: [{ key: 'example.org/dedicated', value: 'databases', effect: TaintEffect.NO_SCHEDULE }],
  });

  const pooler = new ApiObject(chart, 'pooler', {
    apiVersion: 'postgresql.cnpg.io/v1',
    kind: 'Pooler',
    metadata: { name: 'orders-rw-pooler' },
    spec: { cluster: { name: cluster.name }, instances: 2, type: 'rw', pgbouncer: { poolMode: 'transaction' } },
  });
  new Placement(chart, 'poolers', { targets: [pooler] });
  return app;
}

if (require.main === module) createApp({ outdir: 'dist/postgres' }).synth();
