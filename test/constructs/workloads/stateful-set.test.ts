import { Duration, Size, Testing } from 'cdk8s';
import * as plus from 'cdk8s-plus-28';
import { containers, errorsOf, HOSTNAME, ofKind, output, ZONE } from './synth';
import { HighlyAvailableStatefulSet } from '../../../src';

const data = { name: 'data', storage: Size.gibibytes(1) };

function db(props = {}, id = 'db', chart = Testing.chart()) {
  return { chart, set: new HighlyAvailableStatefulSet(chart, id, { containers: containers(), replicas: 3, ...props }) };
}

test('members spread softly, with both terms and no revision label, and leave one at a time', () => {
  const { spread, terms, budgets, workload, objects } = output(db({ kubernetesVersion: '1.34' }).chart);
  expect([ZONE, HOSTNAME].map((key) => spread(key).whenUnsatisfiable)).toEqual(['ScheduleAnyway', 'ScheduleAnyway']);
  expect(JSON.stringify(objects)).not.toMatch(/matchLabelKeys|publishNotReady/);
  expect(terms.map(({ weight }) => weight)).toEqual([100, 50]);
  expect(output(db({ kubernetesVersion: '1.25' }).chart).terms).toEqual(terms);
  expect(budgets[0].spec).toMatchObject({ maxUnavailable: 1, selector: workload.spec.selector });
});

test('a quorum makes the zone hard, publishes unready members and tells the check', () => {
  const { spread, terms, workload, objects } = output(db({ quorum: true }).chart);
  expect([spread(ZONE).whenUnsatisfiable, terms.length]).toEqual(['DoNotSchedule', 1]);
  expect(workload.metadata.annotations).toEqual({ 'cdk8s-ha/quorum': 'true' });
  expect(ofKind(objects, 'Service')[0].spec).toMatchObject({ clusterIP: 'None', publishNotReadyAddresses: true });
});

test('swapping the class keeps every immutable field and the Service', () => {
  const [before, after] = [plus.StatefulSet, HighlyAvailableStatefulSet].map((Class) => {
    const chart = Testing.chart();
    new Class(chart, 'db', { containers: containers(), replicas: 3, metadata: { name: 'db' }, isolate: true });
    const {
      objects,
      workload: {
        spec: { template: _, ...rest },
      },
    } = output(chart);
    return [rest, ofKind(objects, 'Service'), ofKind(objects, 'NetworkPolicy')];
  });
  expect(after).toEqual(before);
});

test('with selectorLabels and a name, nothing changes in a rename', () => {
  const [first, second] = ['db', 'renamed'].map((id) =>
    output(db({ metadata: { name: 'db' }, selectorLabels: { app: 'db' } }, id).chart),
  );
  expect(second.objects).toEqual(first.objects);
  expect(first.workload.spec.serviceName).toBe('db');
  expect(ofKind(first.objects, 'Service')).toMatchObject([
    { metadata: { name: 'db' }, spec: { clusterIP: 'None', ports: [{ port: 8080 }] } },
  ]);
});

test('selectorLabels reach a generated or given Service, and the isolating policy', () => {
  const chart = Testing.chart();
  const props = { selectorLabels: { app: 'db' }, isolate: true };
  db({ ...props, service: new plus.Service(chart, 'peers', { clusterIP: 'None', ports: [{ port: 1 }] }) }, 'db', chart);
  for (const { objects } of [output(chart), output(db(props).chart)]) {
    expect(ofKind(objects, 'Service').map(({ spec }) => spec.selector)).toEqual([{ app: 'db' }]);
    expect(ofKind(objects, 'NetworkPolicy')[0].spec.podSelector).toEqual({ matchLabels: { app: 'db' } });
  }
});

test('an autoscaler stands in for replicas', () => {
  const { chart, set } = db({ replicas: undefined });
  new plus.HorizontalPodAutoscaler(chart, 'hpa', { target: set, minReplicas: 3, maxReplicas: 5 });
  expect(output(chart).workload.spec).not.toHaveProperty('replicas');
});

test('claim templates take their props, in any size', () => {
  const wal = {
    name: 'wal',
    storage: Size.mebibytes(1536),
    storageClassName: 'fast',
    accessModes: ['ReadWriteOncePod'],
    metadata: { labels: { a: 'b' } },
  };
  expect(output(db({ volumeClaimTemplates: [data, wal] }).chart).workload.spec.volumeClaimTemplates).toEqual([
    {
      metadata: { name: 'data' },
      spec: { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } }, volumeMode: 'Filesystem' },
    },
    {
      metadata: { name: 'wal', labels: { a: 'b' } },
      spec: {
        accessModes: ['ReadWriteOncePod'],
        resources: { requests: { storage: '1536Mi' } },
        storageClassName: 'fast',
        volumeMode: 'Filesystem',
      },
    },
  ]);
});

test.each([
  ['claimVolume()', (set) => set.claimVolume('data')],
  ['a volume of its name', (set) => plus.Volume.fromEmptyDir(set, 'volume', 'data')],
  [
    'a claim of its name',
    (set) =>
      plus.Volume.fromPersistentVolumeClaim(
        set,
        'volume',
        plus.PersistentVolumeClaim.fromClaimName(set, 'claim', 'data'),
      ),
  ],
])('a template is mounted through %s, which adds no volume to the pod', (_, volumeOf) => {
  const { chart, set } = db({ volumeClaimTemplates: [data] });
  set.containers[0].mount('/data', volumeOf(set));
  set.containers[0].mount('/tmp', plus.Volume.fromEmptyDir(chart, 'tmp', 'tmp'));
  const { pod } = output(chart);
  expect(pod.containers[0].volumeMounts.map(({ name }) => name)).toEqual(['data', 'tmp']);
  expect(pod.volumes.map(({ name }) => name)).toEqual(['tmp']);
});

test('claimVolume() gives one volume for a name, and knows the names', () => {
  const { set } = db({ volumeClaimTemplates: [data] });
  expect(set.claimVolume('data')).toBe(set.claimVolume('data'));
  expect(() => set.claimVolume('dat')).toThrow(
    '[test/db] claimVolume: name is "dat": use the name of one of its volumeClaimTemplates (data)',
  );
});

test.each([
  [{ replicas: undefined }, 'replicas is missing'],
  [{ replicas: '3' }, 'replicas is "3"'],
  [{ quorum: 'true' }, 'quorum is "true"'],
  [{ metadata: { name: 'a'.repeat(53) } }, 'over 52 characters gets no pods'],
  [{ metadata: { name: '1db' }, selectorLabels: { app: 'db' } }, 'it names the Service too'],
  [{ kubernetesVersion: '1.22', minReady: Duration.seconds(5) }, 'minReady is 5: it needs Kubernetes 1.23'],
  [{ volumeClaimTemplates: [{ name: 'data' }] }, 'volumeClaimTemplates[0].storage is missing'],
  [{ volumeClaimTemplates: [{ ...data, storage: '1Gi' }] }, 'use a Size'],
  [{ volumeClaimTemplates: [{ ...data, name: 'Data' }] }, 'volumeClaimTemplates[0].name is "Data"'],
  [{ volumeClaimTemplates: [data, data] }, 'volumeClaimTemplates[1].name is "data": another template'],
  [{ volumeClaimTemplates: [{ ...data, volume: { name: 'pv' } }] }, 'only one member could bind it'],
])('case %# is refused: %j', (props, message) => {
  expect(errorsOf(db(props).chart)).toEqual([expect.stringContaining(message)]);
});

test('a quorum does not overrule a Service that hides unready members', () => {
  const chart = Testing.chart();
  db(
    {
      quorum: true,
      service: new plus.Service(chart, 'peers', { ports: [{ port: 1 }], publishNotReadyAddresses: false }),
    },
    'db',
    chart,
  );
  expect(errorsOf(chart)).toEqual([expect.stringContaining('service.publishNotReadyAddresses is false')]);
});
