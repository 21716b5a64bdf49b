import { createApp } from '../../examples/on-premises-dns/main';
import { ofKind, output } from '../constructs/workloads/synth';

const { objects } = output(createApp().charts[0]);

test('the output is as recorded', () => {
  expect(createApp().synthYaml()).toMatchSnapshot();
});

test("CoreDNS and the autoscaler that replaces kubespray's keep to production nodes", () => {
  const deployments = ofKind(objects, 'Deployment');
  expect(deployments.map(({ metadata }) => metadata.name)).toEqual(['coredns', 'dns-autoscaler']);
  for (const {
    spec: {
      template: { spec },
    },
  } of deployments) {
    expect(spec.nodeSelector).toEqual({ 'kubernetes.io/os': 'linux', 'node.kubernetes.io/environment': 'production' });
    expect(spec.tolerations).toContainEqual({
      key: 'node-role.kubernetes.io/node',
      operator: 'Equal',
      effect: 'NoExecute',
    });
  }
});
