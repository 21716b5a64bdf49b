import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { App, AppProps, Chart, Size, Yaml } from 'cdk8s';
import { Cpu, Namespace } from 'cdk8s-plus-28';
import {
  AvailabilityCheck,
  FailOn,
  HighlyAvailableDeployment,
  HighlyAvailableStatefulSet,
  PlacementDefaults,
} from 'cdk8s-ha';

/** All that differs between the clusters. A release changes one tag here, and so one line of YAML. */
export const ENVIRONMENTS = {
  staging: { kubernetesVersion: '1.34', webTag: '1.5', minReplicas: 2, maxReplicas: 4 },
  production: { kubernetesVersion: '1.33', webTag: '1.4', minReplicas: 3, maxReplicas: 12 },
};

export type Environment = keyof typeof ENVIRONMENTS;

export function createApp(
  props?: AppProps,
  environment: Environment = 'production',
  settings = ENVIRONMENTS[environment],
): App {
  const { kubernetesVersion, webTag, minReplicas, maxReplicas } = settings;
  const app = new App(props);
  const chart = new Chart(app, 'shop', { namespace: 'shop' });
  PlacementDefaults.set(chart, { kubernetesVersion, environment });
  new Namespace(chart, 'namespace', { metadata: { name: 'shop' } });

  const resources = {
    cpu: { request: Cpu.millis(250) },
    memory: { request: Size.mebibytes(256), limit: Size.mebibytes(256) },
  };
  const securityContext = { user: 1000 };

  const web = new HighlyAvailableDeployment(chart, 'web', {
    metadata: { name: 'web' },
    selectorLabels: { 'app.kubernetes.io/name': 'web' },
    containers: [{ image: `example.org/web:${webTag}`, portNumber: 8080, resources, securityContext }],
    autoscaling: { minReplicas, maxReplicas },
  });
  web.exposeViaService({ name: 'web' });

  new HighlyAvailableStatefulSet(chart, 'cache', {
    metadata: { name: 'cache' },
    selectorLabels: { 'app.kubernetes.io/name': 'cache' },
    containers: [{ image: 'example.org/cache:7.2', portNumber: 6379, resources, securityContext }],
    replicas: 3,
  });
  return app;
}

interface SynthOptions {
  readonly check?: boolean;

  /** The folder of manifests as the target branch has it. With it, only what has changed since can fail the check. */
  readonly base?: string;
}

/** Writes a folder for each environment, and checks it against that cluster's snapshot. */
export function synthAll(root: string, { check = true, base }: SynthOptions = {}): void {
  for (const environment of Object.keys(ENVIRONMENTS) as Environment[]) {
    const outdir = join(root, environment);
    const app = createApp({ outdir }, environment);
    if (check) {
      new AvailabilityCheck({
        clusterFile: join(__dirname, 'clusters', `${environment}.yaml`),
        basePaths: base === undefined ? undefined : [join(base, environment)],
        failOn: FailOn.WARNING,
      }).synth(app);
    } else {
      app.synth();
    }
    Yaml.save(join(outdir, 'kustomization.yaml'), [
      { apiVersion: 'kustomize.config.k8s.io/v1beta1', kind: 'Kustomization', resources: ['shop.k8s.yaml'] },
    ]);
  }
}

// The workflow passes --no-check, since it runs the check as a step of its own.
if (require.main === module) {
  const { positionals, values } = parseArgs({
    allowPositionals: true,
    options: { 'no-check': { type: 'boolean' }, base: { type: 'string' } },
  });
  synthAll(positionals[0] ?? 'dist/gitops', { check: !values['no-check'], base: values.base });
}
