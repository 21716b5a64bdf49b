// A test as a team would keep it beside its app. Any test framework will do: a failed assertion throws.
import { Duration } from 'cdk8s';
import { PercentOrAbsolute } from 'cdk8s-plus-28';
import { createShop } from './shop';
import { Availability, Loss, NodeProvider, TestCluster } from 'cdk8s-ha';

const { app, web, workers } = createShop();
const cluster = TestCluster.zones(
  { a: 2, b: 2, c: 1 },
  { spotNodes: { a: 1, b: 1, c: 1 }, provider: NodeProvider.KARPENTER, kubernetesVersion: '1.34' },
);
const availability = Availability.of(app, cluster);

test('the shop runs, rolls out and drains', () => availability.assertPasses());

test('the web front keeps two pods through the loss of a zone, and is whole in three minutes', () => {
  availability.assertSurvives(web, {
    loss: Loss.ZONE,
    keep: PercentOrAbsolute.absolute(2),
    recoverWithin: Duration.minutes(3),
  });
});

test('the workers come back when all spot nodes go', () => {
  availability.assertSurvives(workers, { loss: Loss.SPOT, keep: PercentOrAbsolute.absolute(0) });
});

test('the workers do stop for that moment', () => {
  expect(() => availability.assertSurvives(workers, { loss: Loss.SPOT })).toThrow('leaves 0 of 3');
});
