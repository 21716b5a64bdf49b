import { createApp } from '../../examples/quorum-store/main';
import { output, ZONE } from '../constructs/workloads/synth';

const { workload, pod, spread, budgets } = output(createApp().charts[0]);

test('the output is as recorded', () => {
  expect(createApp().synthYaml()).toMatchSnapshot();
});

test('five members keep strictly to their zones, and leave one at a time', () => {
  expect([workload.spec.replicas, spread(ZONE).whenUnsatisfiable, budgets[0].spec.maxUnavailable]).toEqual([
    5,
    'DoNotSchedule',
    1,
  ]);
});

test('each member mounts a claim of its own', () => {
  expect(workload.spec.volumeClaimTemplates).toMatchObject([
    { metadata: { name: 'data' }, spec: { resources: { requests: { storage: '20Gi' } } } },
  ]);
  expect([pod.containers[0].volumeMounts, pod.volumes]).toEqual([
    [{ name: 'data', mountPath: '/var/lib/store' }],
    undefined,
  ]);
});
