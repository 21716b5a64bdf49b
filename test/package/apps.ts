// The sources of a new user's project.
import { zonedNodes } from '../rules/fixtures';

const BUILD = `
const app = new App({ outdir: process.env.CDK8S_OUTDIR ?? process.argv[2] });
new HighlyAvailableDeployment(new Chart(app, 'shop'), 'web', { containers: [{ image: 'example.org/web:1', portNumber: 8080 }] });
`;
const CHECK =
  "console.log(JSON.stringify(new AvailabilityCheck({ nodesFile: 'healthy.json' }).synth(app).workloads[0].recovered));\n";
const IMPORT =
  "import { App, Chart } from 'cdk8s';\nimport { AvailabilityCheck, HighlyAvailableDeployment } from 'cdk8s-ha';\n";
const REQUIRE =
  "const { App, Chart } = require('cdk8s');\nconst { AvailabilityCheck, HighlyAvailableDeployment } = require('cdk8s-ha');\n";

const nodeList = (items) => ({ apiVersion: 'v1', kind: 'List', items });

export const USER_FILES = {
  'package.json': { name: 'shop', version: '1.0.0', private: true },
  'healthy.json': nodeList(zonedNodes({ a: 1, b: 1, c: 1 })),
  'small.json': nodeList(zonedNodes({ a: 1, b: 1 }, { cpu: '1' })),
  'typed.ts': `${IMPORT}declare const process: { env: Record<string, string>; argv: string[] };${BUILD}${CHECK}`,
  'required.cjs': REQUIRE + BUILD + CHECK,
  'imported.mjs': IMPORT + BUILD + CHECK,
  'plain.cjs': `${REQUIRE}${BUILD}app.synth();\n`,
};

export const cdk8sYaml = (nodesFile, version) => `language: typescript
app: node plain.cjs
validations:
  - package: ./node_modules/cdk8s-ha
    class: AvailabilityValidation
    version: ${version}
    properties:
      nodesFile: ${nodesFile}
`;

/** An ordinary app on one line of cdk8s-plus, with what that line has. */
export const appOnLine = ({ packageName, cdk8sPlus }, minor: number) => `
import { App, Chart, Size } from 'cdk8s';
import { HighlyAvailableDeployment, HighlyAvailableStatefulSet, PlacementDefaults } from '${packageName}';
import { ConfigMap, Cpu, Env, PercentOrAbsolute, Probe, Service, TaintEffect } from '${cdk8sPlus}';

const app = new App();
const chart = new Chart(app, 'shop');
PlacementDefaults.enforce(chart, { extraTolerations: [{ key: 'dedicated', effect: TaintEffect.NO_SCHEDULE }] });
const web = new HighlyAvailableDeployment(chart, 'web', {
  containers: [{
    image: 'example.org/web:1',
    portNumber: 8080,
    readiness: ${minor >= 31 ? 'Probe.fromGrpc()' : "Probe.fromHttpGet('/')"},
    resources: { cpu: { request: Cpu.millis(100) } },
    envFrom: [Env.fromConfigMap(new ConfigMap(chart, 'settings'))],
  }],
  autoscaling: { maxReplicas: 6 },
  disruptionBudget: { maxUnavailable: PercentOrAbsolute.absolute(1) },
  ${minor >= 31 ? 'revisionHistoryLimit: 2,' : ''}
});
new Service(chart, 'service', { selector: web, ports: [{ port: 80 }] });
const store = new HighlyAvailableStatefulSet(chart, 'store', {
  containers: [{ image: 'example.org/store:1', portNumber: 5432 }],
  replicas: 3,
  volumeClaimTemplates: [{ name: 'data', storage: Size.gibibytes(1) }],
});
${minor >= 31 ? "store.addVolumeClaimTemplate({ name: 'log', storage: Size.gibibytes(1) });" : ''}
store.containers[0].mount('/data', store.claimVolume('data'));
store.connections.allowFrom(web);
app.synth();
`;
