import { createApp } from '../../examples/racks/main';

test('the controller spreads over racks, all pods tolerate the edge nodes, and the budget leaves out the hook', () => {
  const app = createApp();
  const objects = Object.fromEntries(app.charts[0].toJson().map((object) => [object.kind, object]));
  const [controller, hook, agent] = ['Deployment', 'Job', 'DaemonSet'].map((kind) => objects[kind].spec.template.spec);
  expect(controller.topologySpreadConstraints[0]).toMatchObject({
    topologyKey: 'example.org/rack',
    labelSelector: objects.Deployment.spec.selector,
  });
  expect([controller, hook, agent].map(({ tolerations }) => tolerations[0].value)).toEqual(['edge', 'edge', 'edge']);
  expect([hook.nodeSelector, agent.nodeSelector]).toEqual([{ 'example.org/role': 'edge' }, undefined]);
  expect(objects.PodDisruptionBudget.spec.selector.matchExpressions).toEqual([
    { key: 'job-name', operator: 'DoesNotExist' },
  ]);
  expect(app.synthYaml()).toMatchSnapshot();
});
