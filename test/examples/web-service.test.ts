import { createApp } from '../../examples/web-service/main';
import { HOSTNAME, ofKind, output, ZONE } from '../constructs/workloads/synth';

const { objects, pod, spread, budgets } = output(createApp().charts[0]);

test('the output is as recorded', () => {
  expect(createApp().synthYaml()).toMatchSnapshot();
});

test('the front end keeps to production nodes, and spreads over zones and nodes', () => {
  expect(pod.nodeSelector).toEqual({ 'node.kubernetes.io/environment': 'production' });
  expect(pod.tolerations).toEqual([{ key: 'node-role.kubernetes.io/node', operator: 'Equal', effect: 'NoExecute' }]);
  expect([ZONE, HOSTNAME].map((key) => spread(key).whenUnsatisfiable)).toEqual(['ScheduleAnyway', 'ScheduleAnyway']);
});

test('each Deployment has a budget, and the autoscaled one no count', () => {
  const deployments = ofKind(objects, 'Deployment');
  expect(budgets.map(({ spec }) => spec.selector)).toEqual(deployments.map(({ spec }) => spec.selector));
  expect(deployments.map(({ spec }) => spec.replicas)).toEqual([6, undefined]);
});
