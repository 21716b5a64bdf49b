import fc from 'fast-check';
import { PlacementLayer } from '../../src/policy/layer';
import { placementFields } from '../../src/policy/pod-fields';
import { resolvePlacement } from '../../src/policy/resolve';

const PARAMETERS = { seed: 28, numRuns: 300 };
const some = (fields) => fc.record(fields, { requiredKeys: [], noNullPrototype: true });
const name = fc.constantFrom('a', 'b', 'c');

const spreadFields = {
  enabled: fc.boolean(),
  maxSkew: fc.integer({ min: 1, max: 4 }),
  nodeTaintsPolicy: fc.constantFrom('Honor', 'Ignore'),
};
const hardness = fc.constantFrom(
  {},
  { whenUnsatisfiable: 'ScheduleAnyway' },
  { whenUnsatisfiable: 'DoNotSchedule' },
  { whenUnsatisfiable: 'DoNotSchedule', minDomains: 3 },
);
const spread = fc.tuple(some(spreadFields), hardness).map(([fields, more]) => ({ ...fields, ...more }));
const extraSpread = fc.tuple(name, spread).map(([topologyKey, rest]) => ({ topologyKey, ...rest }));
const layer = some({
  environment: name,
  nodeSelector: fc.dictionary(name, name, { noNullPrototype: true }),
  priorityClassName: name,
  extraTolerations: fc.array(fc.record({ key: name, operator: fc.constant('Exists'), tolerationSeconds: fc.nat(2) }), {
    maxLength: 3,
  }),
  zoneSpread: spread,
  extraSpread: fc.uniqueArray(extraSpread, { selector: (entry) => entry.topologyKey }),
  disruptionBudget: fc.constantFrom(
    { enabled: false },
    { enabled: true },
    { minAvailable: 2 },
    { maxUnavailable: '10%' },
  ),
}) as fc.Arbitrary<PlacementLayer>;
const layers = fc.array(layer, { minLength: 1, maxLength: 4 });

function resolve(all) {
  const errors = [];
  const placement = resolvePlacement(
    { maxUnavailable: '25%', defaultVersion: 28 },
    all.slice(0, -1),
    all.at(-1),
    errors,
  );
  expect(errors).toEqual([]);
  return placement;
}

function render(all, theirs = {}) {
  const placement = resolve(all);
  return {
    ...placementFields(placement, theirs, { selector: { matchLabels: { app: 'web' } } }, []),
    budget: placement.budget?.spec,
  };
}

const nearest = (all, read) =>
  all
    .map(read)
    .filter((value) => value !== undefined)
    .at(-1);
const holds = (check) => () => fc.assert(fc.property(layers, layer, check), PARAMETERS);

test(
  'the nearest layer wins, key by key',
  holds((all) => {
    const { nodeSelector = {}, priorityClassName } = render(all);
    expect(priorityClassName).toBe(nearest(all, (each) => each.priorityClassName));
    expect(nodeSelector['node.kubernetes.io/environment']).toBe(nearest(all, (each) => each.environment));
    for (const key of ['a', 'b', 'c']) expect(nodeSelector[key]).toBe(nearest(all, (each) => each.nodeSelector?.[key]));
  }),
);

test(
  'spreads merge by topology, and a nearer soft setting drops minDomains',
  holds((all) => {
    const constraints = render(all).topologySpreadConstraints;
    for (const key of ['topology.kubernetes.io/zone', 'a', 'b', 'c']) {
      const settings = all
        .map((each) =>
          key.length > 1 ? each.zoneSpread : each.extraSpread?.find(({ topologyKey }) => topologyKey === key),
        )
        .filter(Boolean);
      const present = (key.length > 1 || settings.length > 0) && nearest(settings, (each) => each.enabled) !== false;
      const sinceSoft = settings.slice(
        settings.map((each) => each.whenUnsatisfiable).lastIndexOf('ScheduleAnyway') + 1,
      );
      expect(constraints.filter(({ topologyKey }) => topologyKey === key)).toEqual(
        !present
          ? []
          : [
              {
                topologyKey: key,
                labelSelector: { matchLabels: { app: 'web' } },
                maxSkew: nearest(settings, (each) => each.maxSkew) ?? 1,
                whenUnsatisfiable: nearest(settings, (each) => each.whenUnsatisfiable) ?? 'ScheduleAnyway',
                nodeTaintsPolicy: nearest(settings, (each) => each.nodeTaintsPolicy) ?? 'Honor',
                minDomains: nearest(sinceSoft, (each) => each.minDomains),
              },
            ],
      );
    }
  }),
);

test(
  'tolerations add up without duplicates, and last as long as the nearest says',
  holds((all) => {
    const given = all.flatMap((each) => each.extraTolerations ?? []);
    const keys = [...new Set(given.map(({ key }) => key))];
    expect(render(all).tolerations ?? []).toEqual(keys.map((key) => given.filter((each) => each.key === key).at(-1)));
  }),
);

test(
  'minAvailable and maxUnavailable are one key',
  holds((all) => {
    const budgets = all.map((each) => each.disruptionBudget).filter(Boolean);
    const limit = budgets.filter((each) => !('enabled' in each)).at(-1) ?? { maxUnavailable: '25%' };
    const enabled = nearest(budgets, (each) => each.enabled) ?? true;
    expect(render(all).budget).toEqual(enabled ? { ...limit, unhealthyPodEvictionPolicy: 'AlwaysAllow' } : undefined);
  }),
);

test(
  'an empty or repeated layer changes nothing',
  holds((all) => {
    expect(render([{}, ...all, {}])).toEqual(render(all));
    expect(render([...all, all.at(-1)])).toEqual(render(all));
  }),
);

test(
  'inheritDefaults: false gives what the layer gives alone',
  holds((all, own) => {
    expect(render([...all, { ...own, inheritDefaults: false }])).toEqual(render([own]));
  }),
);

test(
  'merging changes no layer',
  holds((all) => {
    const before = JSON.stringify(all);
    render(all);
    expect(JSON.stringify(all)).toBe(before);
  }),
);

test(
  'an object wins over inherited layers, and loses to own props',
  holds((inherited, own) => {
    const { nodeSelector, priorityClassName } = render([...inherited, own], {
      nodeSelector: { a: 'theirs' },
      priorityClassName: 'theirs',
    });
    expect([nodeSelector.a, priorityClassName]).toEqual([
      own.nodeSelector?.a ?? 'theirs',
      own.priorityClassName ?? 'theirs',
    ]);
  }),
);
