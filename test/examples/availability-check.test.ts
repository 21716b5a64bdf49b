import { CLUSTER_FILE, createApp, createFailingApp } from '../../examples/availability-check/main';
import { scratch } from '../manifests/fixtures';
import { AvailabilityCheck, FailOn } from 'cdk8s-ha';

const check = new AvailabilityCheck({ clusterFile: CLUSTER_FILE, failOn: FailOn.WARNING });

test('the failing app leaves half its pods Pending', () => {
  expect(() => check.synth(createFailingApp({ outdir: scratch() }))).toThrow(
    /error pods-pending Deployment\/default\/web.*\n {2}3 of 6 pods stay Pending/,
  );
});

test('its mended twin passes without a warning', () => {
  const report = check.synth(createApp({ outdir: scratch() }));
  expect(report).toMatchObject({ findings: [], unchecked: [] });
  expect(report.workloads).toMatchObject([
    { running: 6, rollout: 'completes', drain: 'completes', recovered: { 'zone-a': 6, 'zone-b': 6, 'zone-c': 6 } },
  ]);
  expect(report.workloads).toMatchSnapshot();
});
