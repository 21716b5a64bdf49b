import { LATEST, useControlPlane } from '.';
import { checkChange } from '../change/support';
import { expectedRefusals, refusalsIn, UPDATES } from '../change/updates';
import { list } from '../manifests/fixtures';

const base = UPDATES.map(({ from }) => from);
const manifests = UPDATES.map(({ to }) => to);

describe.each([LATEST, '1.25'])('on Kubernetes %s', (kubernetesVersion) => {
  const plane = useControlPlane({ version: kubernetesVersion });
  const version = Number(kubernetesVersion.split('.')[1]);
  const kubectl = (objects, ...args: string[]) => plane().kubectl([...args, '-f', '-'], JSON.stringify(list(objects)));
  let cluster: any[];
  beforeAll(() => {
    kubectl(base, 'apply');
    cluster = JSON.parse(kubectl(base, 'get', '-o', 'json')).items;
  });

  test('the API server refuses just the updates that are listed as refused', () => {
    let output: string;
    try {
      output = kubectl(manifests, 'apply', '--dry-run=server', '--validate=false', '-o', 'name');
    } catch (error) {
      output = error.stdout;
    }
    const accepted = output.split('\n').map((line) => line.split('/')[1]);
    const refused = UPDATES.filter(({ to }) => !accepted.includes(to.metadata.name));
    expect(refused.map(({ title }) => title)).toEqual(Object.keys(expectedRefusals(version)));
  });

  test('so does the check, on its dump', () => {
    const refusals = (change) => refusalsIn(checkChange({ cluster, ...change }, { kubernetesVersion }));
    expect(refusals({ base, manifests })).toEqual(expectedRefusals(version));
    const shown = UPDATES.filter(({ needsBase }) => !needsBase);
    expect(refusals({ manifests })).toEqual(expectedRefusals(version, shown));
  });

  test('what the server has filled in is no change', () => {
    expect(refusalsIn(checkChange({ cluster, manifests: base }, { kubernetesVersion }))).toEqual({});
  });
});
