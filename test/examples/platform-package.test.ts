import { Testing } from 'cdk8s';
import { applyPlatformPolicy, WebService } from '../../examples/platform-package/src';

test("a platform's construct gets the platform's policy, and a team's own options over it", () => {
  const chart = Testing.chart();
  new WebService(chart, 'cart', { name: 'cart', image: 'example.org/cart:1', zoneSpread: { maxSkew: 2 } });
  applyPlatformPolicy(chart, 'production');
  const objects = Testing.synth(chart);
  expect(objects.map(({ kind, metadata }) => `${kind} ${metadata.name}`).sort()).toEqual([
    'Deployment cart',
    'PodDisruptionBudget cart',
    'Service cart',
  ]);
  const pod = objects.find(({ kind }) => kind === 'Deployment').spec.template.spec;
  expect(pod).toMatchObject({
    nodeSelector: { 'node.kubernetes.io/environment': 'production' },
    tolerations: [{ key: 'example.org/environment' }],
  });
  expect(pod.topologySpreadConstraints).toContainEqual(
    expect.objectContaining({ topologyKey: 'topology.kubernetes.io/zone', maxSkew: 2 }),
  );
  expect(objects).toMatchSnapshot();
});

test.each([{ inheritDefaults: false }, { environment: 'staging' }, { zoneSpread: { enabled: false } }])(
  'a team cannot undo the policy with %j',
  (props) => {
    const chart = Testing.chart();
    applyPlatformPolicy(chart, 'production');
    new WebService(chart, 'cart', { name: 'cart', image: 'example.org/cart:1', ...props });
    expect(() => Testing.synth(chart)).toThrow('but PlacementDefaults.enforce on test locks');
  },
);
