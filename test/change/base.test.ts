import * as fs from 'node:fs';
import * as path from 'node:path';
import { budgetOf, checkChange, counting, edited, inNamespace, probed, service, sound } from './support';
import { reportOf, run } from '../check/command';
import { claim, storageClass } from '../cluster/harness/storage';
import { mounting, namespace } from '../cluster/whole/objects';
import { file, list, scratch, yaml } from '../manifests/fixtures';
import { hard, HOST, spread, statefulSet, zonedNodes } from '../rules/fixtures';
import { placed } from '../simulation/dumps';

const NODES = zonedNodes({ a: 1, b: 1, c: 1 }, { cpu: '4' });
const PLACES = ['a1', 'b1', 'c1'];
const single = (name: string) => sound(name, 1);
const standings = ({ findings }) => findings.map(({ rule, object, baseline }) => `${baseline} ${rule} ${object}`);

describe('pruning', () => {
  const old = sound('old', 3, probed('3'));
  const large = [sound('web', 3, probed('1500m')), budgetOf()];
  const runningOn = (cluster, base) =>
    checkChange({ cluster: [NODES, ...cluster], base, manifests: large }).workloads[0].running;

  test('frees the room of a removed workload, whatever the dump has between it and its pods', () => {
    const dumped = placed(old, PLACES);
    const without = (...kinds: string[]) => dumped.filter(({ kind }) => !kinds.includes(kind));
    expect(runningOn(dumped, [])).toBe(0);
    expect(
      [dumped, without('ReplicaSet'), without('ReplicaSet', 'Deployment')].map((each) => runningOn(each, [old])),
    ).toEqual([3, 3, 3]);
  });

  test("may come after the apply, when a renamed workload's old pods still count in its spread", () => {
    const web = sound('web', 2, spread(hard(HOST, { matchLabelKeys: ['pod-template-hash'] })));
    const renamed = edited(web, ({ metadata }) => (metadata.name = 'shop'));
    const change = {
      cluster: [NODES, placed(web, ['a1', 'b1'])],
      base: [web, budgetOf()],
      manifests: [renamed, budgetOf()],
    };
    const { findings, workloads } = checkChange(change);
    expect(findings).toMatchObject([{ rule: 'single-node', baseline: 'new' }]);
    expect(findings[0].odds).toBeLessThan(0.7);
    expect(workloads).toMatchObject([{ placement: { c1: 2 } }]);
  });

  test('of a Namespace removes all that is in it', () => {
    expect(runningOn([namespace('team'), ...inNamespace('team', placed(old, PLACES))], [namespace('team')])).toBe(3);
  });

  test.each([
    { 'argocd.argoproj.io/sync-options': 'Prune=false' },
    { 'kustomize.toolkit.fluxcd.io/prune': 'disabled' },
    { 'helm.sh/resource-policy': 'keep' },
  ])('spares an object with %j', (annotations) => {
    expect(runningOn(placed(old, PLACES), [edited(old, ({ metadata }) => (metadata.annotations = annotations))])).toBe(
      0,
    );
  });

  test('spares an object that only moves to another version of its API', () => {
    const beta = { ...budgetOf(), apiVersion: 'policy/v1beta1' };
    const { notes } = checkChange({ base: [sound(), beta], manifests: [sound(), budgetOf()] });
    expect(notes.join()).not.toContain('removes');
  });
});

describe('a claim', () => {
  const ledger = (name: string) => sound('ledger', 1, mounting(name), { strategy: { type: 'Recreate' } });
  const disks = [storageClass('disks'), claim('books', 'disks')];
  const cluster = [NODES, disks, placed(sound('other'), PLACES)];
  const running = (manifests, base?) => checkChange({ cluster, base, manifests }).workloads[0].running;

  test('must be in the cluster, among the manifests, or come of a StatefulSet', () => {
    const { metadata, spec } = claim('data', 'disks');
    const store = statefulSet(1, {}, { name: 'store', volumeClaimTemplates: [{ metadata, spec }] });
    expect(running([ledger('books')])).toBe(1);
    expect(running([ledger('new'), claim('new', 'disks')])).toBe(1);
    expect(running([ledger('data-store-0'), store])).toBe(1);
    expect(running([ledger('boks')])).toBe(0);
  });

  test('that is pruned is missing, though it was the only one', () => {
    expect(running([ledger('books')], [ledger('books'), claim('books', 'disks')])).toBe(0);
  });

  test('is unchecked where the dump lists none, unless a pod runs with it', () => {
    const reportOn = (...dumped) => checkChange({ cluster: [NODES, ...dumped], manifests: [ledger('books')] });
    expect(reportOn(placed(sound('other'), PLACES))).toMatchObject({
      passed: true,
      unchecked: [{ what: 'Deployment/default/ledger', reason: expect.stringContaining('whether claim books exists') }],
    });
    expect(reportOn(placed(ledger('books'), ['a1'])).unchecked).toEqual([]);
  });
});

test('what the base has is known, what it lacks is new, and only what stays can be fixed', () => {
  const report = checkChange(
    {
      base: ['stays', 'mended', 'removed', 'ended'].map(single),
      manifests: [single('stays'), sound('mended'), budgetOf('mended'), sound('ended', 0), single('added')],
    },
    { failOn: 'warning' as any },
  );
  expect(standings(report)).toEqual([
    'known single-replica Deployment/default/stays',
    'new single-replica Deployment/default/added',
  ]);
  expect(report).toMatchObject({ passed: false, fixed: [{ object: 'Deployment/default/mended' }] });
});

test('an object that only gets a new name keeps its known findings', () => {
  const renamed = (object) => edited(object, ({ metadata }) => (metadata.name += '-2'));
  const base = [single('web'), sound('api'), budgetOf('api', { maxUnavailable: 0 })];
  expect(standings(checkChange({ base, manifests: base.map(renamed) }))).toEqual([
    'known single-replica Deployment/default/web-2',
    'known budget-allows-no-eviction PodDisruptionBudget/default/api-2',
  ]);
});

test('a finding whose suppression the change removes counts', () => {
  const accepted = edited(
    single('web'),
    ({ metadata }) => (metadata.annotations = { 'ignore.cdk8s-ha/single-replica': 'Yet.' }),
  );
  expect(counting(checkChange({ base: [accepted], manifests: [single('web')] }))).toHaveLength(1);
  expect(counting(checkChange({ base: [accepted], manifests: [accepted] }))).toHaveLength(0);
});

test('with a baseline too, a finding that either knows is known', () => {
  const baselineFile = file(
    JSON.stringify(checkChange({ manifests: ['accepted', 'removed'].map(single) })),
    'old.json',
  );
  const change = { base: ['old', 'removed'].map(single), manifests: ['old', 'accepted', 'added'].map(single) };
  const report = checkChange(change, { baselineFile });
  expect(report.findings.map(({ baseline }) => baseline)).toEqual(['known', 'known', 'new']);
  expect(report.fixed).toEqual([]);
});

test('a fix is proven with the change pruned, and none is looked for against a known finding', () => {
  const blocking = (name: string, budget = name) =>
    edited(budgetOf(name, { maxUnavailable: 0 }), ({ metadata }) => (metadata.name = budget));
  const base = [sound(), budgetOf(), sound('api'), blocking('api')];
  const { findings } = checkChange(
    {
      cluster: [NODES, placed(sound(), PLACES), budgetOf()],
      base,
      manifests: [sound(), blocking('web', 'renamed'), ...base.slice(2)],
    },
    { fixes: true },
  );
  expect(findings.map(({ baseline, fix }) => [baseline, fix?.patches[0].object])).toEqual([
    ['new', 'PodDisruptionBudget/default/renamed'],
    ['known', undefined],
  ]);
});

describe('--base', () => {
  test('may be given several times, and may lie within the manifests or be the same folder', () => {
    const root = scratch({
      'app.yaml': yaml(single('a'), single('b')),
      'old/a.yaml': single('a'),
      'b.old': yaml(single('b')),
    });
    const known = (...bases: string[]) =>
      reportOf('check', root, ...bases.flatMap((each) => ['--base', path.join(root, each)])).findings.map(
        ({ baseline }) => baseline,
      );
    expect(known('old')).toEqual(['known', 'new']);
    expect(known('old', 'b.old')).toEqual(['known', 'known']);
    expect(known('.')).toEqual(['known', 'known']);
  });

  test('that is the manifests themselves is remarked on', () => {
    const app = file(single('a'));
    expect(reportOf('check', app, '--base', app).notes).toContainEqual(expect.stringContaining('are the same files'));
  });

  test('may be an empty folder, for a first deploy', () => {
    expect(reportOf('check', file(single('a')), '--base', scratch())).toMatchObject({
      findings: [{ baseline: 'new' }],
      notes: expect.arrayContaining(['The base holds no objects, so all the manifests are new.']),
    });
  });

  test('lets a change remove its last workload, but not all that it has', () => {
    const base = file(yaml(sound(), service()));
    expect(run(['check', file(service()), '--base', base])).toMatchObject({
      code: 1,
      out: expect.stringContaining('goes-dark'),
    });
    expect(run(['check', file(''), '--base', base])).toMatchObject({
      code: 2,
      err: expect.stringContaining('no workload'),
    });
  });

  test('says what it could not read', () => {
    const base = scratch({ 'app.yaml': single('a'), 'chart/Chart.yaml': 'name: chart' });
    expect(reportOf('check', file(single('a')), '--base', base).unchecked).toContainEqual({
      what: expect.stringMatching(/chart of the base$/),
      reason: expect.stringContaining('Helm chart'),
    });
  });

  test.each([
    ['a path that is not there', (app) => ['check', app, '--base', 'nowhere'], 'nowhere: no such file or folder'],
    ['standard input for both sides', () => ['check', '-', '--base', '-'], 'Standard input (-) is named twice'],
    ['an audit', (app) => ['audit', file(list(NODES)), '--base', app], 'takes no --base'],
  ])('refuses %s', (_, args, message) => {
    expect(run(args(file(single('a'))))).toMatchObject({ code: 2, err: expect.stringContaining(message) });
  });

  test('is never overwritten by a report', () => {
    const base = file(single('a'));
    expect(run(['check', file(single('a')), '--base', base, '--output', `json=${base}`]).code).toBe(2);
    expect(fs.readFileSync(base, 'utf8')).toBe(yaml(single('a')));
  });
});
