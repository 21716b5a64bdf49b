import { createApp } from '../../examples/postgres/main';

test('the instances must fill the zones evenly, and only the pooler gets a budget of ours', () => {
  const app = createApp();
  const [cluster, pooler, ...budgets] = app.charts[0].toJson();
  expect(cluster.spec.topologySpreadConstraints[0]).toMatchObject({
    topologyKey: 'topology.kubernetes.io/zone',
    whenUnsatisfiable: 'DoNotSchedule',
    labelSelector: { matchLabels: { 'cnpg.io/cluster': 'orders', 'cnpg.io/podRole': 'instance' } },
  });
  expect(cluster.spec.affinity.tolerations).toMatchObject([{ value: 'databases' }]);
  expect(pooler.spec.template.spec.nodeSelector).toEqual({ 'node.kubernetes.io/environment': 'production' });
  expect(budgets).toMatchObject([
    { spec: { selector: { matchLabels: { 'cnpg.io/poolerName': 'orders-rw-pooler' } } } },
  ]);
  expect(app.synthYaml()).toMatchSnapshot();
});
