// A repository with several faults, for the tests of --write-fixes.
import * as fs from 'node:fs';
import * as os from 'node:os';
import * as path from 'node:path';
import { dump } from 'js-yaml';
import { apart, app, budget, deployment, hard, HOST, node, spread, term, zonedNodes } from '../rules/fixtures';

export const inShop = (object) => ({ ...object, metadata: { ...object.metadata, namespace: 'shop' } });

export function repository() {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'component-'));
  const write = (name, objects) => {
    fs.writeFileSync(path.join(folder, name), objects.map((each) => dump(each, { skipInvalid: true })).join('---\n'));
    return path.join(folder, name);
  };
  return { folder, write, fixes: path.join(folder, 'fixes') };
}

export function faultyRepository() {
  const { folder, write, fixes } = repository();
  const control = node('control', { zone: 'a', taints: [{ key: 'control', effect: 'NoSchedule' }] });
  const nodes = write('nodes.yaml', [...zonedNodes({ a: 2, b: 2, c: 2 }), control]);
  const manifests = write('app.yaml', [
    deployment(7, spread(hard(HOST))),

    // The same name in another namespace, and a name that a regular expression would take for the next one's.
    inShop(deployment(3, apart(term('topology.kubernetes.io/zone')))),
    inShop(deployment(3, {}, { name: 'a.b' })),
    inShop(
      deployment(3, spread(hard(HOST, { labelSelector: app('a-b'), nodeTaintsPolicy: 'Honor' })), { name: 'a-b' }),
    ),
    inShop(budget({ selector: app('a.b'), minAvailable: 3 }, 'a.b')),
    inShop(budget({ selector: app('a-b'), maxUnavailable: 2 }, 'a-b')),
  ]);
  return { folder, nodes, manifests, fixes };
}
