import { ApiObject, Chart, JsonPatch, Testing } from 'cdk8s';
import { EnvValue, PercentOrAbsolute, Service, StatefulSetUpdateStrategy, Volume } from 'cdk8s-plus-28';
import { containers, errorsOf, HOSTNAME, ofKind, RACK, ZONE } from './workloads/synth';
import { Loss, PlacementDefaults, ZonalDeployment, ZonalStatefulSet, ZoneRollout } from '../../src';
import { matchesSelector } from '../../src/kubernetes/selectors';

const { absolute, percent } = PercentOrAbsolute;
const zones = ['a', 'b', 'c'];
const WAVE = 'argocd.argoproj.io/sync-wave';

function store(props = {}, chart = Testing.chart()) {
  const made = new ZonalStatefulSet(chart, 'store', {
    zones,
    containers: containers(),
    rollout: ZoneRollout.MANUAL,
    ...props,
  });
  return { chart, made };
}

function gateway(props = {}, chart = Testing.chart()) {
  return { chart, made: new ZonalDeployment(chart, 'gateway', { zones, containers: containers(), ...props }) };
}

function partsOf({ chart }: { chart: Chart }) {
  const objects = Testing.synth(chart);
  for (const { metadata } of objects) expect(metadata.name).toEqual(expect.any(String));
  const workloads = objects.filter(({ spec }) => spec?.template);
  return {
    objects,
    workloads,
    pods: workloads.map(({ spec }) => spec.template.spec),
    selected: (selector) =>
      workloads.filter(({ spec }) => matchesSelector(selector, spec.template.metadata.labels)).length,
    services: ofKind(objects, 'Service'),
    budgets: ofKind(objects, 'PodDisruptionBudget'),
  };
}

describe.each([
  ['ZonalStatefulSet', store],
  ['ZonalDeployment', gateway],
])('%s', (_name, make) => {
  test.each([[{}], [{ selectorLabels: { app: 'x' }, metadata: { name: 'x', namespace: 'team' } }]])(
    'each zone has its own pods, and one budget covers them all: %#',
    (props) => {
      const { workloads, pods, selected, budgets } = partsOf(make({ ...props, replicasPerZone: 2 }));
      expect(pods.map(({ nodeSelector }) => nodeSelector)).toEqual(zones.map((zone) => ({ [ZONE]: zone })));
      expect(workloads.map(({ spec }) => [spec.replicas, selected(spec.selector)])).toEqual(Array(3).fill([2, 1]));
      expect(budgets.map(({ spec, metadata }) => [selected(spec.selector), metadata.namespace])).toEqual([
        [3, workloads[0].metadata.namespace],
      ]);
      expect([...new Set(workloads.map(({ metadata }) => metadata.labels['cdk8s-ha/group']))]).toEqual([
        budgets[0].metadata.name,
      ]);
      expect(pods[0].topologySpreadConstraints.map(({ topologyKey }) => topologyKey)).toEqual([HOSTNAME]);
    },
  );

  test.each([[{}], [{ metadata: { name: 'x' } }]])('removing zones changes nothing in the others: %#', (props) => {
    const all = partsOf(make(props)).objects;
    expect(all).toEqual(expect.arrayContaining(partsOf(make({ ...props, zones: ['c'] })).objects));
  });

  test('every container learns its zone, unless it has the variable already', () => {
    const own = { name: 'own', image: 'example.org/own:1', envVariables: { AZ: EnvValue.fromValue('mine') } };
    const zonal = make({ zoneVariable: 'AZ', containers: [...containers(), own] });
    zonal.made.inZone('b').addInitContainer({ image: 'example.org/init:1' });
    const {
      containers: [main, other],
      initContainers: [init],
    } = partsOf(zonal).pods[1];
    expect([main.env, init.env, other.env]).toEqual(['b', 'b', 'mine'].map((value) => [{ name: 'AZ', value }]));
  });

  test('a change to one zone stays there', () => {
    const zonal = make({ containers: [{ ...containers()[0], volumeMounts: [], envVariables: {} }] });
    const [container] = zonal.made.inZone('a').containers;
    container.mount('/tmp', Volume.fromEmptyDir(zonal.chart, 'tmp', 'tmp'));
    container.env.addVariable('A', EnvValue.fromValue('1'));
    const changed = partsOf(zonal).pods.map(({ containers: [main] }) => [main.volumeMounts?.length, main.env.length]);
    expect(changed).toEqual([
      [1, 2],
      [undefined, 1],
      [undefined, 1],
    ]);
    expect(() => zonal.made.inZone('d')).toThrow('inZone: zone is "d": use one of its zones (a, b, c).');
  });

  test("the zones' label may come from later defaults, and a lock on the spread over them holds by itself", () => {
    const zonal = make({ zones: ['Rack_1', 'r2'], metadata: { name: 'x' } });
    const zoneSpread = { topologyKey: RACK, whenUnsatisfiable: 'DoNotSchedule', minDomains: 2 } as any;
    PlacementDefaults.enforce(zonal.chart, { zoneSpread, disruptionBudget: { maxUnavailable: absolute(1) } });
    const { workloads, pods } = partsOf(zonal);
    expect([workloads[0].metadata.name, pods[0].nodeSelector]).toEqual(['x-rack-1', { [RACK]: 'Rack_1' }]);
    ApiObject.of(zonal.made.node.findChild('DisruptionBudget')).addJsonPatch(
      JsonPatch.replace('/spec/maxUnavailable', 2),
    );
    expect(errorsOf(zonal.chart)[0]).toContain('locks disruptionBudget');
  });

  test('with Argo CD, the zones follow the given wave one by one', () => {
    const { workloads } = partsOf(
      make({ rollout: ZoneRollout.ARGO_CD_WAVES, metadata: { annotations: { [WAVE]: '5' } } }),
    );
    expect(workloads.map(({ metadata }) => metadata.annotations[WAVE])).toEqual(['5', '6', '7']);
  });

  test('objectives count the pods of all zones', () => {
    const keeping = (count: number) =>
      make({ replicasPerZone: 2, mustSurvive: [{ loss: Loss.ZONE, keep: absolute(count) }] });
    expect(errorsOf(keeping(4).chart)).toEqual([]);
    expect(errorsOf(keeping(5).chart)).toEqual([expect.stringContaining('leaves at most 4 of 6; add a zone')]);
  });

  test.each([
    [{ zones: undefined }, 'zones is missing'],
    [{ zones: [] }, 'use an array of at least one zone'],
    [{ zones: 'a,b' }, 'zones is "a,b"'],
    [{ zones: ['a', 'A'] }, 'zones[1] is "A": an earlier zone gives the same name'],
    [{ zones: ['a', 1] }, 'zones[1] is 1'],
    [{ replicas: 3 }, 'set replicasPerZone instead'],
    [{ replicasPerZone: '2' }, 'replicasPerZone is "2"'],
    [{ replicaPerZone: 2 }, 'did you mean replicasPerZone'],
    [{ rollout: 'waves' }, 'use ZoneRollout.ARGO_CD_WAVES'],
    [{ zoneVariable: 'my zone' }, 'zoneVariable is "my zone"'],
    [{ zoneSpread: { maxSkew: 2 } }, 'keep only topologyKey'],
    [{ nodeSelector: { [ZONE]: 'a' } }, 'zones sets it for each zone'],
    [{ selectorLabels: {} }, 'an empty selector'],
    [{ containers: [{ portNumber: 80 }] }, 'containers[0].image is missing'],
    [{ tolerations: [] }, 'did you mean extraTolerations'],
  ])('bad props %# give one error, at the construct, also under a policy', (props, message) => {
    const { chart, made } = make(props);
    PlacementDefaults.enforce(chart, { environment: 'production' });
    expect(errorsOf(chart)).toEqual([expect.stringContaining(message)]);
    expect(errorsOf(chart)[0]).toContain(`[${made.node.path}] `);
  });
});

describe('a ZonalStatefulSet', () => {
  test('may be extended with props of its own', () => {
    class Store extends ZonalStatefulSet {}
    const chart = Testing.chart();
    new Store(chart, 'store', { zones, containers: containers(), rollout: ZoneRollout.MANUAL, team: 'data' } as any);
    expect(errorsOf(chart)).toEqual([]);
  });

  test('has all members behind one headless Service', () => {
    const { services, selected, workloads, budgets } = partsOf(store({ metadata: { name: 'store' }, quorum: true }));
    expect(services).toMatchObject([
      {
        metadata: { name: 'store' },
        spec: { clusterIP: 'None', publishNotReadyAddresses: true, ports: [{ port: 8080 }] },
      },
    ]);
    expect([selected({ matchLabels: services[0].spec.selector }), budgets[0].spec.maxUnavailable]).toEqual([3, 1]);
    expect(workloads.map(({ metadata, spec }) => [metadata.name, spec.serviceName])).toEqual(
      zones.map((zone) => [`store-${zone}`, 'store']),
    );
  });

  test('takes a given Service', () => {
    const chart = Testing.chart();
    const service = new Service(chart, 'peers', { ports: [{ port: 8080 }] });
    const { services, selected } = partsOf(store({ service }, chart));
    expect(services.map(({ spec }) => selected({ matchLabels: spec.selector }))).toEqual([3]);
  });

  test('has what the rollout-operator looks for', () => {
    const { workloads } = partsOf(store({ rollout: ZoneRollout.ROLLOUT_OPERATOR, metadata: { name: 'store' } }));
    for (const { metadata, spec } of workloads) {
      expect([metadata.labels['rollout-group'], spec.updateStrategy]).toEqual(['store', { type: 'OnDelete' }]);
      expect(spec.template.metadata.labels.name).toBe(metadata.name);
    }
  });

  test.each([
    [{ rollout: undefined }, 'rollout is missing'],
    [{ rollout: ZoneRollout.TOGETHER, quorum: true }, 'one apply would restart a member in every zone'],
    [{ strategy: StatefulSetUpdateStrategy.rollingUpdate() }, 'ZoneRollout.MANUAL, which needs OnDelete'],
    [{ rollout: ZoneRollout.ROLLOUT_OPERATOR, selectorLabels: { name: 'x' } }, 'The pod label name is "x"'],
    [{ containers: [{ image: 'example.org/a:1' }] }, 'The containers have no port'],
    [{ service: 'peers' }, 'service is "peers"'],
    [{ zones: ['a', 'b'], quorum: true, mustSurvive: [{ loss: Loss.ZONE }] }, '2 pods must stay'],
  ])('refuses %#', (props, message) => {
    expect(errorsOf(store(props).chart)).toEqual([expect.stringContaining(message)]);
  });

  test('refuses a default budget that would break the quorum of all zones', () => {
    const { chart } = store({ quorum: true });
    PlacementDefaults.set(chart, { disruptionBudget: { maxUnavailable: percent(34) } });
    expect(errorsOf(chart)).toEqual([expect.stringContaining('lets 2 of 3 members go')]);
  });
});

describe('a ZonalDeployment', () => {
  test('has an autoscaler for each zone, from one pod, in the wave of its target', () => {
    const { objects, workloads } = partsOf(
      gateway({ autoscaling: { maxReplicas: 2 }, rollout: ZoneRollout.ARGO_CD_WAVES }),
    );
    const found = ofKind(objects, 'HorizontalPodAutoscaler').map(({ metadata, spec }) => [
      spec.scaleTargetRef.name,
      spec.minReplicas,
      metadata.annotations[WAVE],
    ]);
    expect(found).toEqual(workloads.map(({ metadata }, turn) => [metadata.name, 1, `${turn}`]));
  });

  test('exposes all zones through a Service that no zone owns', () => {
    const exposed = (given: string[]) => {
      const zonal = gateway({ zones: given, metadata: { namespace: 'edge' } });
      zonal.made.exposeViaIngress('/');
      return partsOf(zonal);
    };
    const { services, selected, objects } = exposed(zones);
    expect(services.map(({ spec }) => selected({ matchLabels: spec.selector }))).toEqual([3]);
    expect(ofKind(objects, 'Ingress')[0].metadata.namespace).toBe('edge');
    expect(exposed(['b']).services).toEqual(services);
  });

  test.each([
    [{ rollout: ZoneRollout.MANUAL }, 'only a StatefulSet waits'],
    [{ replicasPerZone: 2, autoscaling: { maxReplicas: 4 } }, 'autoscaling sets the count'],
  ])('refuses %#', (props, message) => {
    expect(errorsOf(gateway(props).chart)).toEqual([expect.stringContaining(message)]);
  });
});
