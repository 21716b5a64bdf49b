import { Chart, Size, Testing } from 'cdk8s';
import { Cpu } from 'cdk8s-plus-28';
import { ControlPlane, fence, Stage } from '.';

export const small = [
  {
    image: 'example.org/app:1',
    portNumber: 8080,
    resources: { cpu: { request: Cpu.millis(100) }, memory: { request: Size.mebibytes(64) } },
  },
];

/** The objects of one construct, for the newest Kubernetes. */
export function objectsOf(Class, props, chart: Chart = Testing.chart()) {
  new Class(chart, 'app', { kubernetesVersion: '1.34', ...props });
  return Testing.synth(chart);
}

/** A pod that holds some of a node's CPU. */
export function filler(nodeName: string, cpu: string) {
  const containers = [
    { name: 'filler', image: 'example.org/filler', resources: { requests: { cpu, memory: `${Number(cpu) * 4}Gi` } } },
  ];
  return { apiVersion: 'v1', kind: 'Pod', metadata: { name: `filler-${nodeName}` }, spec: { nodeName, containers } };
}

/** A stage that can run beside others on the plane. */
export function fenced<T>(plane: ControlPlane, nodes, objects, body: (stage: Stage) => T | Promise<T>): Promise<T> {
  const copy = fence(nodes, objects);
  return Stage.run(plane, copy.nodes, copy.objects, body);
}

/** The first workload's running pods in each domain that has any, most first. */
export const counts = (stage: Stage, label: string) =>
  Object.values(stage.countBy(label, stage.workloads[0])).sort((a, b) => b - a);
