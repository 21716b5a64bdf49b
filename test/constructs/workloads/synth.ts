import * as fs from 'node:fs';
import * as os from 'node:os';
import * as path from 'node:path';
import { App, AppProps, Chart, Testing } from 'cdk8s';
import { HighlyAvailableDeployment } from '../../../src';

export const ZONE = 'topology.kubernetes.io/zone';
export const HOSTNAME = 'kubernetes.io/hostname';
export const RACK = 'example.org/rack';

export const containers = () => [{ image: 'example.org/web:1', portNumber: 8080 }];
export const ofKind = (objects, kind) => objects.filter((object) => object.kind === kind);

/** A chart's output, with the parts of its first workload that tests look at. */
export function output(chart: Chart) {
  const objects = Testing.synth(chart);
  const workload = objects.find(({ kind }) => kind === 'Deployment' || kind === 'StatefulSet');
  const pod = workload?.spec.template.spec;
  return {
    objects,
    workload,
    pod,
    budgets: ofKind(objects, 'PodDisruptionBudget'),
    spread: (key) => pod.topologySpreadConstraints?.find(({ topologyKey }) => topologyKey === key),
    terms: pod?.affinity?.podAntiAffinity?.preferredDuringSchedulingIgnoredDuringExecution ?? [],
  };
}

/** The Deployment `test/web`. Its props may be anything, as from plain JavaScript. */
export function web(props = {}, chart = Testing.chart()) {
  return { chart, deployment: new HighlyAvailableDeployment(chart, 'web', { containers: containers(), ...props }) };
}

export const synthWeb = (props = {}) => output(web(props).chart);

/** The errors of a synth, one for each line. */
export function errorsOf(chart: Chart): string[] {
  try {
    Testing.synth(chart);
    return [];
  } catch (error) {
    return error.message
      .split('\n')
      .slice(1)
      .map((line) => line.trim());
  }
}

/** Builds an app, synthesizes it into a fresh folder, and gives the files and the error, if any. */
export function written(build: (app: App) => void, props: AppProps = {}, synth = (app: App) => app.synth()) {
  const outdir = fs.mkdtempSync(path.join(os.tmpdir(), 'cdk8s-ha-synth-'));
  let error: Error | undefined;
  try {
    const app = new App({ ...props, outdir });
    build(app);
    synth(app);
  } catch (caught) {
    error = caught;
  }
  const entries = fs.readdirSync(outdir, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const files = entries.map((entry) => fs.readFileSync(path.join(entry.parentPath, entry.name), 'utf8'));
  fs.rmSync(outdir, { recursive: true });
  return { files, error };
}
