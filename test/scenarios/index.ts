import * as fs from 'node:fs';
import * as path from 'node:path';
import { Yaml } from 'cdk8s';

/** Each folder here holds nodes, manifests, and the fields that a real control plane gave whatever the ties. */
export const scenarios = fs
  .readdirSync(__dirname, { withFileTypes: true })
  .filter((entry) => entry.isDirectory())
  .map(({ name }) => {
    const file = (base) => path.join(__dirname, name, base);
    return {
      name,
      nodesFile: file('nodes.yaml'),
      appFile: file('app.yaml'),
      nodes: Yaml.load(file('nodes.yaml'))[0].items,
      objects: Yaml.load(file('app.yaml')),
      observed: JSON.parse(fs.readFileSync(file('observed.json'), 'utf8')),
    };
  });
