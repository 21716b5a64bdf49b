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
