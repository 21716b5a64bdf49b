// The synth of 1,000 included Deployments with a Placement, beside the same synth without it and beside JSON patches that give the same bytes.
import * as assert from 'node:assert';
import * as fs from 'node:fs';
import * as os from 'node:os';
import * as path from 'node:path';
import { Yaml } from 'cdk8s';
import { measure, printTable } from './measure';

const WORKLOADS = 1000;
const VARIANTS = ['placed', 'plain', 'by-hand'];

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

function compare(title: string, objectsOf: (name: string) => object[]): string[] {
  const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'cdk8s-ha-bench-'));
  try {
    const manifest = path.join(scratch, 'manifest.yaml');
    Yaml.save(manifest, Array.from({ length: WORKLOADS }, (_, index) => objectsOf(`app-${index}`)).flat());
    const commands = VARIANTS.map((variant) => [
      path.join(__dirname, 'placement-app.cjs'),
      variant,
      manifest,
      path.join(scratch, variant),
    ]);
    const [placed, plain, byHand] = measure(commands).map(({ cpuSeconds }) => cpuSeconds);
    const [placedText, plainText, byHandText] = VARIANTS.map((variant) =>
      fs.readFileSync(path.join(scratch, variant, 'included.k8s.yaml'), 'utf8'),
    );
    assert.ok(placedText === byHandText, 'Placement and the patches must write the same file');
    const figures = [placed, plain, placed / plain, placedText.length / plainText.length, byHand, placed / byHand];
    return [title, ...figures.map((figure) => figure.toFixed(2))];
  } finally {
    fs.rmSync(scratch, { recursive: true });
  }
}

printTable(
  ['1,000 workloads', 'CPU s, placed', 'CPU s, without', 'Ratio', 'Ratio of output sizes', 'CPU s, by hand', 'Ratio'],
  [compare('As charts render them', asCharted), compare('Bare Deployments', bare)],
);
