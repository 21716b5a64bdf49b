import { ApiObject, Chart, Testing } from 'cdk8s';
import { Construct } from 'constructs';
import { Placement, PlacementProps } from '../../../src';

export const ZONE = 'topology.kubernetes.io/zone';
export const HOST = 'kubernetes.io/hostname';
export const ENVIRONMENT = 'node.kubernetes.io/environment';

export function template(labels: object, podSpec: object = {}) {
  return { metadata: { labels }, spec: { containers: [{ name: 'main', image: 'example.org/app:1' }], ...podSpec } };
}

/** An object of the `apps` group, whose pods have the label `app: <name>`. */
export function workload(kind: string, name: string, podSpec: object = {}, spec: object = {}): any {
  return {
    apiVersion: 'apps/v1',
    kind,
    metadata: { name },
    spec: {
      replicas: 3,
      selector: { matchLabels: { app: name } },
      template: template({ app: name }, podSpec),
      ...spec,
    },
  };
}

export const deployment = (name = 'web', podSpec?: object, spec?: object) =>
  workload('Deployment', name, podSpec, spec);
export const custom = (apiVersion: string, kind: string, name: string, spec: object): any => ({
  apiVersion,
  kind,
  metadata: { name },
  spec,
});
export const job = (name: string, labels: object, spec: object = {}) =>
  custom('batch/v1', 'Job', name, { template: template(labels), ...spec });

export function add(scope: Construct, ...objects: any[]): ApiObject[] {
  return objects.map((object) => new ApiObject(scope, `object${scope.node.children.length}`, object));
}

/** The output of a chart of these objects under one Placement. */
export function place(objects: any[], props: Partial<PlacementProps> = {}, chart: Chart = Testing.chart()): any[] {
  add(chart, ...objects);
  new Placement(chart, 'placement', { targets: [chart], ...props });
  return Testing.synth(chart);
}

export const budgetsIn = (output: any[]) => output.filter(({ kind }) => kind === 'PodDisruptionBudget');
export const podSpecOf = (object: any) => object.spec.template.spec;
export const keysOf = (fields: any) => fields.topologySpreadConstraints?.map(({ topologyKey }: any) => topologyKey);
export const termsOf = (antiAffinity: any) => antiAffinity.preferredDuringSchedulingIgnoredDuringExecution;
