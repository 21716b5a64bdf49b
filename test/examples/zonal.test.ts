import { Testing } from 'cdk8s';
import { createApp } from '../../examples/zonal/main';
import { ofKind } from '../constructs/workloads/synth';

const objects = Testing.synth(createApp().charts[0]);

test('the output is as recorded', () => {
  expect(createApp().synthYaml()).toMatchSnapshot();
});

test('each zone has a member with its own disk, and they leave one at a time', () => {
  const sets = ofKind(objects, 'StatefulSet');
  expect(sets.map(({ metadata }) => metadata.name)).toEqual([
    'store-eu-west-1a',
    'store-eu-west-1b',
    'store-eu-west-1c',
  ]);
  expect(sets[2].spec.template.spec.containers[0].volumeMounts).toEqual([{ name: 'data', mountPath: '/data' }]);
  expect(ofKind(objects, 'PodDisruptionBudget').map(({ spec }) => spec.maxUnavailable)).toEqual([1, '25%']);
});

test("the gateways' Service keeps traffic in its zone", () => {
  expect(ofKind(objects, 'Service')[1].spec).toMatchObject({
    selector: { 'cdk8s-ha/group': 'gateway' },
    trafficDistribution: 'PreferSameZone',
  });
});
