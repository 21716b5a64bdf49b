import { runCheck } from '../../src/check/run';
import type { Report } from '../../src/report/model';
import { budget, deployment, dumpedPod, file, list, node } from '../manifests/fixtures';

export const ZONE = 'topology.kubernetes.io/zone';
export const NODES = ['a1', 'a2', 'b1', 'b2', 'c1', 'c2'].map((name) => node(name));

/** Markup in HTML, in Markdown, and on GitHub. */
export const MARKUP = '</script><img src=x onerror=alert(1)> [a](http://x) *b* `c` | @d #1 :e:';

export function reportOf(objects: object[], options = {}, nodes = NODES): Report {
  const clusterFile = file(list([...nodes, dumpedPod('old', nodes[0].metadata.name)]));
  return runCheck([file(list(objects), 'my app.yaml')], { clusterFile, fixes: false, ...options });
}

function containers(cpu: string): object[] {
  const readinessProbe = { tcpSocket: { port: 80 } };
  return [{ name: 'app', image: 'example.org/app:1', readinessProbe, resources: { requests: { cpu } } }];
}

function spreadOf(name: string, whenUnsatisfiable = 'ScheduleAnyway'): object {
  const labelSelector = { matchLabels: { app: name } };
  return { topologySpreadConstraints: [{ maxSkew: 1, topologyKey: ZONE, whenUnsatisfiable, labelSelector }] };
}

/** With its budget, it has no finding unless the arguments give it one. */
export function workload(name: string, replicas = 3, { cpu = '50m', pod = {}, kind = 'Deployment' } = {}): object[] {
  const object = deployment(name, { replicas }, { containers: containers(cpu), ...spreadOf(name), ...pod });
  return [{ ...object, kind }, budget(name, { maxUnavailable: 1 })];
}

export function single(name: string, annotations = {}): object {
  return deployment(name, { replicas: 1 }, { containers: containers('50m') }, { annotations });
}

export const LONG_NAME = 'long-name-'.repeat(26).slice(0, 253);

/** Sixteen workloads, of which the worst come last. */
export function shop(options = {}): Report {
  const [queue] = workload('queue', 3, { kind: 'StatefulSet' });
  const long = deployment('long', {}, { containers: containers('50m'), ...spreadOf('long') }, { name: LONG_NAME });
  return reportOf(
    [
      ...Array.from({ length: 9 }, (_, index) => workload(`web-${index}`)).flat(),
      long,
      ...workload('api', 6, { pod: spreadOf('api', 'DoNotSchedule') }),
      single('admin'),
      { ...single('cache', { 'ignore.cdk8s-ha/single-replica': 'It warms up in seconds.' }), kind: 'StatefulSet' },
      queue,
      budget('queue', { minAvailable: 3 }),
      ...workload('batch', 3, { cpu: '2100m', pod: { nodeSelector: { [ZONE]: 'c' } } }),
      ...workload('database', 1, { cpu: '64', kind: 'StatefulSet' }),
    ],
    options,
  );
}

/** A report with every field that a finding can have, and `text` wherever a user's words can reach. */
export function withText(text: string): Report {
  const report = reportOf([single('a')]);
  const fix = { patches: [], create: [], addNodes: [], props: `name: '${text}'`, diff: `-a: 1\n+a: ${text}\n\`\`\`\n` };
  const words = { object: `Deployment/default/${text}`, file: text, message: text, remedy: text };
  const finding = { ...report.findings[0], ...words, odds: 0.13, source: { path: text }, baseline: 'new', fix };
  const [row] = report.workloads;
  return {
    ...report,
    findings: [finding, { ...finding, suppressed: true, reason: text }],
    fixed: [finding],
    unchecked: [{ what: text, reason: text }],
    notes: [text],
    nodes: [{ name: text, zone: text }],
    workloads: [{ ...row, name: text, placement: { [text]: 1 }, needs: [`Deployment/default/${text}-2`] }],
    analysis: {
      ...report.analysis,
      context: { ...report.analysis.context, nodes: [{ name: text, zone: text, labels: {} }] },
    } as any,
  };
}
