import * as fs from 'node:fs';
import * as path from 'node:path';
import { findingsIn, reportOf, run } from '../check/command';
import { file } from '../manifests/fixtures';

const given = (fault: string, name: string) => path.join(__dirname, 'losses', fault, `${name}.yaml`);

describe.each([
  ['the dump', (fault) => given(fault, 'cluster')],
  ['its snapshot', (fault) => file(run(['snapshot', given(fault, 'cluster')]).out)],
])('from %s', (_, clusterOf) => {
  const check = (fault: string, ...flags: string[]) => {
    const command = fs.existsSync(given(fault, 'app')) ? ['check', given(fault, 'app')] : ['audit'];
    return reportOf(...command, '--cluster', clusterOf(fault), '--no-fixes', ...flags);
  };
  const zoneLoss = (report, name) =>
    report.workloads.find((row) => row.name === name).losses.find(({ loss }) => loss === 'zone');

  test('a set for each zone is one group of three, with no finding', () => {
    const report = check('set-a-zone');
    expect(findingsIn(report)).toEqual([]);
    expect(report.workloads.map(({ group }) => group)).toEqual(['store', 'store', 'store']);
    expect(report.groups).toMatchObject([
      {
        name: 'store',
        replicas: 3,
        running: 3,
        members: ['a', 'b', 'c'].map((zone) => `StatefulSet/default/store-${zone}`),
        survivors: { a: 2, b: 2, c: 2 },
        losses: [
          { loss: 'zone', survivors: 2, recovered: 2, outageSeconds: 0 },
          { loss: 'node', survivors: 2, recovered: 2, outageSeconds: 0 },
        ],
      },
    ]);
  });

  test('sets with a budget and a rollout each can all go at once', () => {
    expect(check('set-a-zone-own-budgets').findings).toMatchObject([
      { rule: 'rollout-outage', group: 'store', message: expect.stringContaining('takes all 3 pods down at once') },
      { rule: 'budget-too-loose', group: 'store', message: expect.stringContaining('may take all 3 pods at once') },
    ]);
  });

  test('two pods may each preempt on another node', () => {
    const report = check('two-preempt-at-once');
    expect(report.workloads.find(({ name }) => name === 'store')!.recovered!.a).toBe(0);
    const { odds } = report.findings.find(
      ({ rule, object }) => rule === 'zone-loss-unrecovered' && /store/.test(object),
    )!;
    expect(odds).toBeLessThan(1);
  });

  test("a pod that another's anti-affinity kept out comes back five minutes later, in the releases that overlook it", () => {
    expect(zoneLoss(check('held-by-anti-affinity'), 'web')).toMatchObject({ recovered: 1, recoverySeconds: 355 + 330 });
    expect(zoneLoss(check('held-by-anti-affinity', '--kubernetes-version', '1.36'), 'web').recoverySeconds).toBe(355);
  });

  test('one pod with a zonal disk stays down until its zone returns', () => {
    const report = check('one-pod-zonal-disk');
    expect(zoneLoss(report, 'db')).toEqual({ loss: 'zone', worst: 'a', survivors: 0, recovered: 0 });
    expect(report.findings).toMatchObject([
      { rule: 'single-replica', message: expect.stringContaining('stays down until that zone returns') },
    ]);
  });
});
