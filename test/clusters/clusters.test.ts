// Each folder has what `kubectl get` printed on a real 1.34.3 control plane, and what one drill then did from that state.
import * as fs from 'node:fs';
import * as path from 'node:path';
import type { AvailabilityReport } from '../../src/report/report';
import { reportOf, run } from '../check/command';
import { file } from '../manifests/fixtures';

const cases = fs.readdirSync(__dirname).filter((name) => fs.existsSync(path.join(__dirname, name, 'observed.json')));

/** The report without the places of its findings, which are those of another file. */
const placeless = (report: AvailabilityReport) => ({
  ...report,
  findings: report.findings.map((finding) => ({ ...finding, file: undefined, line: undefined })),
});

describe.each(cases)('%s', (name) => {
  const at = (base) => path.join(__dirname, name, base);
  const { flags = [], workloads: observed } = JSON.parse(fs.readFileSync(at('observed.json'), 'utf8'));
  const command = fs.existsSync(at('app.yaml')) ? ['check', at('app.yaml'), '--cluster'] : ['audit'];
  const foretell = (cluster) => reportOf(...command, cluster, ...flags, '--no-fixes');
  const snapshot = () => run(['snapshot', at('cluster.yaml')]).out;

  test('is foretold from its dump', () => {
    const { workloads, daemonSets = [], start, unchecked } = foretell(at('cluster.yaml'));
    const results = [...workloads, ...daemonSets].map((each) => [`${each.kind}/${each.namespace}/${each.name}`, each]);
    expect(Object.fromEntries(results)).toMatchObject(observed);
    expect({ start, unchecked }).toEqual({ start: 'live', unchecked: [] });
  });

  test('gives the same report from its snapshot', () => {
    expect(placeless(foretell(file(snapshot())))).toEqual(placeless(foretell(at('cluster.yaml'))));
  });

  test('has a snapshot that is its own snapshot', () => {
    const text = snapshot();
    expect(run(['snapshot', file(text)]).out).toBe(text);
    expect(text).not.toMatch(/resourceVersion|creationTimestamp|uid:|image:|last-applied/);
  });
});
