import type { AvailabilityCheckOptions } from '../../src/check/options';
import { runCheck } from '../../src/check/run';
import { publicReport } from '../../src/report/json';
import type { AvailabilityReport } from '../../src/report/report';
import { counts } from '../../src/report/verdict';
import { file, list, yaml } from '../manifests/fixtures';
import { app, budget, container, deployment, HOST, soft, spread, ZONE } from '../rules/fixtures';

/** Each finding that counts, as `severity rule object`. */
export const counting = ({ findings }: AvailabilityReport): string[] =>
  findings.filter(counts).map(({ severity, rule, object }) => `${severity} ${rule} ${object}`);

/** Checks a change as the command does. Without a `cluster` no drill runs, and without a `base` none is given. */
export function checkChange(
  { cluster, base, manifests }: { cluster?: any[]; base?: any[]; manifests: any[] },
  options: AvailabilityCheckOptions = {},
): AvailabilityReport {
  const report = runCheck([file(yaml(...manifests.flat()), 'app.yaml')], {
    clusterFile: cluster && file(JSON.stringify(list(cluster.flat())), 'cluster.json'),
    basePaths: base && [file(yaml(...base.flat()), 'base.yaml')],
    fixes: false,
    ...options,
  });
  return publicReport(report);
}

export const probed = (cpu = '100m') => ({
  containers: [container({ cpu }, { readinessProbe: { tcpSocket: { port: 80 } } })],
});

/** A Deployment on which, with its budget, no rule has anything to say. */
export function sound(name = 'web', replicas = 3, pod = {}, spec = {}): any {
  const own = { labelSelector: app(name) };
  return deployment(replicas, { ...probed(), ...spread(soft(ZONE, own), soft(HOST, own)), ...pod }, { name, ...spec });
}

export const budgetOf = (name = 'web', spec: object = { maxUnavailable: 1 }) =>
  budget({ selector: app(name), ...spec }, name);

export const service = (selector: object = { app: 'web' }, name = 'web') => ({
  apiVersion: 'v1',
  kind: 'Service',
  metadata: { name },
  spec: { selector },
});

/** A copy with a change made to it. */
export function edited<T>(object: T, edit: (copy: any) => unknown): T {
  const copy = JSON.parse(JSON.stringify(object));
  edit(copy);
  return copy;
}

export const inNamespace = (namespace: string, objects: any[]): any[] =>
  objects.flat().map((object) => ({ ...object, metadata: { ...object.metadata, namespace } }));
