import { createApp } from '../../examples/k3s-dns/main';
import { HOSTNAME, ofKind, output, ZONE } from '../constructs/workloads/synth';

const { objects, spread } = output(createApp().charts[0]);

test('the output is as recorded', () => {
  expect(createApp().synthYaml()).toMatchSnapshot();
});

test('the pods spread over zones as well as nodes, at the address of k3s', () => {
  expect([ZONE, HOSTNAME].map((key) => spread(key).whenUnsatisfiable)).toEqual(['ScheduleAnyway', 'DoNotSchedule']);
  expect(ofKind(objects, 'Service')[0].spec.clusterIP).toBe('10.43.0.10');
});
