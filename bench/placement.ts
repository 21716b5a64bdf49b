// The synth of 1,000 included Deployments with a Placement, beside the same synth without it and beside JSON patches that give the same bytes.
// Then one Placement for each name of an Include, beside one for all, at growing sizes.
import * as assert from 'node:assert';
import * as fs from 'node:fs';
import * as os from 'node:os';
import * as path from 'node:path';
import { Yaml } from 'cdk8s';
import { measure, printTable } from './measure';

const WORKLOADS = 1000;
const SIZES = [200, 2000, 6000];

/** The least that the API server takes. Placement makes it five times as long. */
function bare(name: string): object[] {
  const template = {
    metadata: { labels: { app: name } },
    spec: { containers: [{ name: 'main', image: `example.org/${name}:1.0` }] },
  };
  return [
    {
      apiVersion: 'apps/v1',
      kind: 'Deployment',
      metadata: { name },
      spec: { replicas: 3, selector: { matchLabels: { app: name } }, template },
    },
  ];
}

/** A Deployment, its Service and its ServiceAccount, with the labels and settings that charts usually give them. */
function asCharted(name: string): object[] {
  const selector = (): object => ({ 'app.kubernetes.io/name': name, 'app.kubernetes.io/instance': 'production' });
  const labels = (): object => ({
    ...selector(),
    'helm.sh/chart': `${name}-1.0.0`,
    'app.kubernetes.io/version': '1.0',
    'app.kubernetes.io/managed-by': 'Helm',
  });
  const container = {
    name: 'main',
    image: `example.org/${name}:1.0`,
    imagePullPolicy: 'IfNotPresent',
    args: ['--log-level=info', '--leader-elect', '--metrics-address=:9090'],
    env: [
      { name: 'POD_NAMESPACE', valueFrom: { fieldRef: { fieldPath: 'metadata.namespace' } } },
      { name: 'TZ', value: 'UTC' },
    ],
    ports: [
      { name: 'http', containerPort: 8080, protocol: 'TCP' },
      { name: 'metrics', containerPort: 9090, protocol: 'TCP' },
    ],
    livenessProbe: { httpGet: { path: '/healthz', port: 'http' } },
    readinessProbe: { httpGet: { path: '/readyz', port: 'http' } },
    resources: { requests: { cpu: '100m', memory: '128Mi' }, limits: { memory: '256Mi' } },
    securityContext: { allowPrivilegeEscalation: false, readOnlyRootFilesystem: true, capabilities: { drop: ['ALL'] } },
    volumeMounts: [{ name: 'tmp', mountPath: '/tmp' }],
  };
  const spec = {
    serviceAccountName: name,
    securityContext: { runAsNonRoot: true },
    containers: [container],
    volumes: [{ name: 'tmp', emptyDir: {} }],
  };
  const object = (apiVersion: string, kind: string, rest: object): object => ({
    apiVersion,
    kind,
    metadata: { name, labels: labels() },
    ...rest,
  });
  return [
    object('v1', 'ServiceAccount', {}),
    object('v1', 'Service', {
      spec: { selector: selector(), ports: [{ name: 'http', port: 80, targetPort: 'http', protocol: 'TCP' }] },
    }),
    object('apps/v1', 'Deployment', {
      spec: { replicas: 3, selector: { matchLabels: selector() }, template: { metadata: { labels: labels() }, spec } },
    }),
  ];
}

interface Synth {
  readonly cpuSeconds: number;
  readonly text: string;
}

/** Synthesizes one manifest of so many workloads in each variant of placement-app.cjs. */
function synthesize(variants: readonly string[], workloads: number, objectsOf: (name: string) => object[]): Synth[] {
  const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'cdk8s-ha-bench-'));
  try {
    const manifest = path.join(scratch, 'manifest.yaml');
    Yaml.save(manifest, Array.from({ length: workloads }, (_, index) => objectsOf(`app-${index}`)).flat());
    const commands = variants.map((variant) => [
      path.join(__dirname, 'placement-app.cjs'),
      variant,
      manifest,
      path.join(scratch, variant),
    ]);
    return measure(commands).map(({ cpuSeconds }, index) => ({
      cpuSeconds,
      text: fs.readFileSync(path.join(scratch, variants[index], 'included.k8s.yaml'), 'utf8'),
    }));
  } finally {
    fs.rmSync(scratch, { recursive: true });
  }
}

function compare(title: string, objectsOf: (name: string) => object[]): string[] {
  const [placed, plain, byHand] = synthesize(['placed', 'plain', 'by-hand'], WORKLOADS, objectsOf);
  assert.ok(placed.text === byHand.text, 'Placement and the patches must write the same file');
  const figures = [
    placed.cpuSeconds,
    plain.cpuSeconds,
    placed.cpuSeconds / plain.cpuSeconds,
    placed.text.length / plain.text.length,
    byHand.cpuSeconds,
    placed.cpuSeconds / byHand.cpuSeconds,
  ];
  return [title, ...figures.map((figure) => figure.toFixed(2))];
}

function compareByName(workloads: number): string[] {
  const [each, one] = synthesize(['each-name', 'placed'], workloads, bare);
  assert.ok(each.text === one.text, 'Many Placements and one must write the same file');
  const figures = [
    each.cpuSeconds,
    one.cpuSeconds,
    each.cpuSeconds / one.cpuSeconds,
    (1000 * each.cpuSeconds) / workloads,
  ];
  return [`${workloads}`, ...figures.map((figure) => figure.toFixed(2))];
}

printTable(
  ['1,000 workloads', 'CPU s, placed', 'CPU s, without', 'Ratio', 'Ratio of output sizes', 'CPU s, by hand', 'Ratio'],
  [compare('As charts render them', asCharted), compare('Bare Deployments', bare)],
);
console.log();
printTable(
  ['Workloads', 'CPU s, a Placement for each name', 'CPU s, one for all', 'Ratio', 'CPU ms for each name'],
  SIZES.map(compareByName),
);
