import { budgetsIn, custom, deployment, ENVIRONMENT, HOST, keysOf, place, podSpecOf, template, ZONE } from './support';
import { WorkloadBehavior, WorkloadKind } from '../../../src';

const cloneSet = custom('apps.kruise.io/v1alpha1', 'CloneSet', 'web', deployment().spec);
const CLONE_SET = { apiGroup: 'apps.kruise.io', kind: 'CloneSet' };
const cache = custom('example.org/v1', 'Cache', 'sessions', { size: 3 });
const CACHE: WorkloadKind = {
  apiGroup: 'example.org',
  kind: 'Cache',
  behavior: WorkloadBehavior.STATEFUL_SET,
  fieldPaths: { affinity: 'spec.pods.affinity', topologySpreadConstraints: 'spec.spread' },
  selectorLabels: { 'example.org/cache': 'cache-{name}' },
  replicasPath: 'spec.size',
};

test('an unknown kind with a pod template is an error, unless names leave it out', () => {
  expect(() => place([cloneSet, deployment('api')])).toThrow(
    /CloneSet web \(test\/object0\) has a pod template.*customKinds.*apiGroup: 'apps.kruise.io'/,
  );
  expect(place([cloneSet, deployment('api')], { names: ['api'] })[0]).toEqual(cloneSet);
});

test('a kind shaped like a Deployment needs only its name', () => {
  const [web, budget] = place([cloneSet], {
    customKinds: [{ ...CLONE_SET, revisionLabel: 'controller-revision-hash' }],
  });
  expect(podSpecOf(web).topologySpreadConstraints).toMatchObject(
    [ZONE, HOST].map((topologyKey) => ({ topologyKey, matchLabelKeys: ['controller-revision-hash'] })),
  );
  expect(budget.spec).toMatchObject({ maxUnavailable: '25%', selector: { matchLabels: { app: 'web' } } });
});

test('a selector may be a plain map, and the group the core one', () => {
  const controller = custom('v1', 'ReplicationController', 'old', {
    selector: { app: 'old' },
    template: template({ app: 'old' }),
  });
  expect(
    place([controller], { customKinds: [{ apiGroup: '', kind: 'ReplicationController' }] })[1].spec.selector,
  ).toEqual({ matchLabels: { app: 'old' } });
});

test('a kind may keep each field somewhere else', () => {
  const [{ spec }, budget] = place([cache], { customKinds: [CACHE], environment: 'production' });
  expect(spec.spread[0].labelSelector).toEqual({ matchLabels: { 'example.org/cache': 'cache-sessions' } });
  expect(Object.keys(spec.pods.affinity)).toEqual(['nodeAffinity', 'podAntiAffinity']);
  expect(JSON.stringify(spec.pods.affinity.nodeAffinity)).toContain(ENVIRONMENT);
  expect(budget.spec.maxUnavailable).toBe(1);
  expect(budgetsIn(place([cache], { customKinds: [{ ...CACHE, operatorBudget: true }] }))).toEqual([]);
});

test('a setting that the kind has no place for is an error', () => {
  expect(() => place([cache], { customKinds: [CACHE], priorityClassName: 'high' })).toThrow(
    /Cache sessions .*no place for priorityClassName/,
  );
  const customKinds = [{ ...CACHE, fieldPaths: { affinity: 'spec.affinity' } }];
  expect(Object.keys(place([cache], { customKinds })[0].spec)).toEqual(['size', 'affinity']);
  expect(() => place([cache], { customKinds, zoneSpread: { maxSkew: 2 } })).toThrow(
    /no place for topologySpreadConstraints/,
  );
});

test('a description replaces the built-in one', () => {
  const output = place([deployment()], {
    customKinds: [{ apiGroup: 'apps', kind: 'Deployment', behavior: WorkloadBehavior.JOB }],
  });
  expect(output.map((object) => keysOf(podSpecOf(object)))).toEqual([undefined]);
});

test.each([
  [{ apiGroup: 'apps.kruise.io/v1alpha1' }, /apiGroup is "apps.kruise.io\/v1alpha1": leave out the version/],
  [{ kind: undefined }, /customKinds\[0\].kind is missing/],
  [{ podSpecPath: '/spec/template/spec' }, /podSpecPath is "\/spec\/template\/spec": use keys joined by dots/],
  [{ podSpecPath: 'spec.__proto__' }, /use keys joined by dots/],
  [{ podSpecPath: 'spec.tmeplate.spec' }, /spec.tmeplate.spec is missing: there is no pod spec/],
  [{ podSpecPath: 'spec', fieldPaths: {} }, /set podSpecPath or fieldPaths, not both/],
  [{ selectorPath: 'spec.nothing' }, /spec.nothing is {}: an empty selector/],
  [{ selectorLabels: { app: '{nmae}' } }, /selectorLabels\["app"\] is "{nmae}"/],
])('%j is refused', (change, message) => {
  expect(() => place([cloneSet], { customKinds: [{ ...CLONE_SET, ...change } as any] })).toThrow(message);
});

test('a kind is described once', () => {
  expect(() => place([cloneSet], { customKinds: [CLONE_SET, CLONE_SET] })).toThrow(
    /customKinds\[0\] describes it already/,
  );
});
