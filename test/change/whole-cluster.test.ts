import * as fs from 'node:fs';
import * as path from 'node:path';
import { budgetOf, checkChange, counting, edited, inNamespace, probed, service, sound } from './support';
import { runCheck } from '../../src/check/run';
import { reportOf, run } from '../check/command';
import { namespace } from '../cluster/whole/objects';
import { file, scratch } from '../manifests/fixtures';
import { apart, node, term, ZONE, zonedNodes } from '../rules/fixtures';
import { placed } from '../simulation/dumps';

const at = (fault: string, name: string) => path.join(__dirname, 'faults', fault, `${name}.yaml`);
const argsOf = (fault: string, cluster = at(fault, 'cluster')) => [
  ...['check', at(fault, 'app'), '--base', at(fault, 'base'), '--cluster', cluster],
];
const errorsIn = (report) => counting(report).flatMap((each) => (each.startsWith('error ') ? each.slice(6) : []));

describe.each([
  ['image-bump-starts-stuck-rollout', ['rollout-stuck Deployment/store/till']],
  ['breaks-other-teams-objective', ['rollout-stuck Deployment/money/pay', 'objective-missed Deployment/money/pay']],
  ['group-member-removed', ['quorum-lost StatefulSet/shop/store-a']],
  ['objective-deleted-with-the-break', ['objective-missed Deployment/store/till']],
  ['moved-wholly-to-spot', ['outage-added Deployment/store/till']],
  ['blip-hides-frozen-budget', ['drain-blocked Deployment/store/till']],
  ['known-miss-turns-worse-by-moving', []],
])('%s', (fault, errors) => {
  test.each([
    ['dump', () => undefined],
    ['snapshot', () => file(run(['snapshot', at(fault, 'cluster')]).out)],
  ])('from its %s', (_, cluster) => {
    const report = reportOf(...argsOf(fault, cluster()), '--no-fixes');
    expect([errorsIn(report), report.passed]).toEqual([errors, errors.length === 0]);
  });
});

describe('a fix', () => {
  function fixed(fault: string) {
    const folder = path.join(scratch({}), 'fixes');
    const { findings } = reportOf(...argsOf(fault), '--write-fixes', folder);
    const component = fs.readFileSync(path.join(folder, 'kustomization.yaml'), 'utf8');
    return { error: findings.find(({ severity }) => severity === 'error'), component };
  }

  test('does not double a program that has only ever run once', () => {
    const { error, component } = fixed('fix-doubles-a-cache');
    expect(error).toMatchObject({ remedy: expect.stringContaining('If its program can run as several pods, set') });
    expect(error.fix).toBeUndefined();
    expect(component).not.toContain('replicas');
  });

  test('gives a replica back, and leaves the budget that guards the last pod', () => {
    expect(fixed('fix-lets-last-pod-go').error.fix.patches).toEqual([
      { object: 'Deployment/store/till', patch: [{ op: 'replace', path: '/spec/replicas', value: 2 }] },
    ]);
  });

  test('loosens a budget only together with the replica that it then spares', () => {
    const { findings } = reportOf(...argsOf('replicas-line-deleted'));
    expect(findings.find(({ rule }) => rule === 'drain-blocked').remedy).toMatch(/replicas: 2.*maxUnavailable: 1/);
  });

  test('that an unready pod keeps from being proven is still advised', () => {
    expect(fixed('blip-hides-frozen-budget').error.remedy).toMatch(/^Set maxUnavailable: 1\. Then mend the pods/);
  });

  test('doubles a lone pod that one of our constructs makes', () => {
    const options = { clusterFile: at('fix-doubles-a-cache', 'cluster') };
    const fixWith = (type) => {
      const makerOf = (): any => ({ type, source: { path: 'shop/cache' } });
      return runCheck([at('fix-doubles-a-cache', 'app')], options, { makerOf }).findings[0].fix?.props;
    };
    expect([fixWith('HighlyAvailableDeployment'), fixWith('Placement')]).toEqual(['replicas: 2', undefined]);
  });

  test('that removes replicas has its two steps in the report and in the Component', () => {
    const scaleTargetRef = { apiVersion: 'apps/v1', kind: 'Deployment', name: 'web' };
    const spec = { scaleTargetRef, minReplicas: 3, maxReplicas: 4 };
    const autoscaler = {
      apiVersion: 'autoscaling/v2',
      kind: 'HorizontalPodAutoscaler',
      metadata: { name: 'web' },
      spec,
    };
    const fixesDir = path.join(scratch({}), 'fixes');
    const { findings } = checkChange({ manifests: [sound(), budgetOf(), autoscaler] }, { fixes: true, fixesDir });
    const steps = /take two steps.*edit-last-applied deployment\/web.*Only then/;
    expect(findings).toMatchObject([{ fix: expect.anything(), remedy: expect.stringMatching(steps) }]);
    expect(fs.readFileSync(path.join(fixesDir, 'kustomization.yaml'), 'utf8')).toMatch(
      new RegExp(`^# Caution: .*${steps.source}`, 'm'),
    );
  });

  test("edits none of another team's objects", () => {
    expect(fixed('breaks-other-teams-objective').error.fix).toMatchObject({ patches: [], addNodes: [{ count: 1 }] });
  });
});

const NODES = zonedNodes({ a: 1, b: 1, c: 1 }, { cpu: '4' });
const PLACES = ['a1', 'b1', 'c1'];
const annotated = (workload, annotations) => edited(workload, ({ metadata }) => (metadata.annotations = annotations));
const withImage = (workload, image) => edited(workload, ({ spec }) => (spec.template.spec.containers[0].image = image));

/** The base runs in the cluster. */
function change(from, to, { places = PLACES, others = [], nodes = NODES } = {}, options = {}) {
  const cluster = [nodes, placed(from, places), budgetOf(), ...others];
  return checkChange({ cluster, base: [from, budgetOf()], manifests: [to, budgetOf()] }, options);
}

describe('an added outage', () => {
  const accepting = (rule) => annotated(sound('web', 1), { [`ignore.cdk8s-ha/${rule}`]: 'A test system.' });

  test('is one error, however many losses bring it', () => {
    expect(errorsIn(change(sound(), sound('web', 1)))).toEqual(['outage-added Deployment/default/web']);
  });

  test.each(['single-replica', 'outage-added'])('is accepted with %s', (rule) => {
    expect(change(sound(), accepting(rule)).passed).toBe(true);
  });

  test('is not accepted by a suppression of something else', () => {
    expect(change(sound(), accepting('no-readiness-probe')).passed).toBe(false);
  });

  test('is none where the workload went down before too, or where enough pods stay', () => {
    expect(change(sound('web', 1), sound('web', 1, probed('200m')), { places: ['a1'] }).passed).toBe(true);
    expect(change(sound(), sound('web', 2)).passed).toBe(true);
  });

  test('is none for a lone pod that only moves to an empty spot node', () => {
    const nodes = [
      node('a1', { zone: 'a', cpu: '1' }),
      node('b1', { zone: 'b', labels: { 'karpenter.sh/capacity-type': 'spot' } }),
    ];
    const report = change(sound('web', 1), sound('web', 1, probed('400m')), { places: ['a1'], nodes });
    expect([report.workloads[0].placement, report.passed]).toEqual([{ b1: 1 }, true]);
  });
});

describe('a rollout that would stick in the base too', () => {
  const stuck = sound('web', 3, apart(term(ZONE)));
  const bumped = withImage(stuck, 'example.org/web:2');

  test('is known while the change starts none', () => {
    expect(change(stuck, annotated(stuck, { team: 'shop' })).passed).toBe(true);
  });

  test('counts whatever a baseline knows', () => {
    const baselineFile = file(JSON.stringify(change(stuck, stuck)), 'baseline.json');
    expect(errorsIn(change(stuck, bumped, {}, { baselineFile }))).toEqual(['rollout-stuck Deployment/default/web']);
  });

  test('counts where a pod is Pending already', () => {
    const short = sound('web', 4, apart(term(ZONE)), { strategy: { rollingUpdate: { maxUnavailable: 0 } } });
    const report = change(short, withImage(short, 'example.org/web:2'), { places: [...PLACES, '-'] });
    expect(errorsIn(report)).toEqual(['rollout-stuck Deployment/default/web']);
  });

  test('does not hold back the image that may cure crashing pods', () => {
    expect(change(sound(), withImage(sound(), 'example.org/web:2'), { places: ['a1!', 'b1!', 'c1!'] }).passed).toBe(
      true,
    );
  });
});

describe('an objective that the change drops', () => {
  const aiming = (keep, replicas = 3) =>
    annotated(sound('web', replicas), { 'cdk8s-ha/must-survive': JSON.stringify([{ loss: 'zone', keep }]) });
  const notesIn = ({ notes }) => notes.filter((note) => /^The change (removes or eases|exempts)/.test(note));

  test('is mentioned even where it is still met, and a stricter one is not', () => {
    const report = change(aiming(2), sound());
    expect([report.passed, notesIn(report)]).toEqual([true, [expect.stringContaining('"zone" (keep 2)')]]);
    expect(notesIn(change(aiming(1), aiming(2)))).toEqual([]);
  });

  test('counts when it is only eased, but a share follows the count', () => {
    expect(errorsIn(change(aiming(2), aiming(1, 2)))).toEqual(['objective-missed Deployment/default/web']);
    expect(change(aiming('50%'), aiming('50%', 2)).passed).toBe(true);
  });

  test("counts when the workload sheds the label that the company's objective selects", () => {
    const critical = edited(sound(), ({ metadata }) => (metadata.labels = { tier: 'critical' }));
    const objectives = [{ loss: 'zone', keep: 2, selector: 'tier=critical' }];
    expect(errorsIn(change(critical, sound('web', 2), {}, { objectives }))).toEqual([
      'objective-missed Deployment/default/web',
    ]);
  });

  test('gives way to an exemption, which is mentioned', () => {
    const exempt = annotated(sound('web', 2), { 'cdk8s-ha/exempt': '[{"loss":"zone","reason":"Retired soon."}]' });
    const report = change(aiming(2), exempt);
    expect(report.passed).toBe(true);
    expect(notesIn(report)).toContain('The change exempts Deployment/default/web from the loss "zone": Retired soon.');
  });
});

describe("another team's workload", () => {
  const recovering = { 'cdk8s-ha/must-survive': '[{"loss":"node","recoverWithinSeconds":600}]' };
  const db = (annotations) =>
    annotated(sound('db', 3, probed('1500m'), { strategy: { type: 'Recreate' } }), annotations);
  const crowding = (annotations, options = {}) => {
    const others = [namespace('team'), inNamespace('team', placed(db(annotations), PLACES))];
    const larger = sound('web', 3, probed('1200m'), { strategy: { type: 'Recreate' } });
    return change(sound(), larger, { others }, options);
  };

  test('has its objective on any loss, in its annotation or in the file', () => {
    const objectives = [{ loss: 'node', recoverWithinSeconds: 600, namespace: 'team' }];
    for (const report of [crowding(recovering), crowding({}, { objectives })]) {
      expect(errorsIn(report)).toEqual(['objective-missed Deployment/team/db']);
    }
  });

  test('may accept the finding in its own annotation', () => {
    const report = crowding({
      ...recovering,
      'ignore.cdk8s-ha/objective-missed': 'Known.',
      'ignore.cdk8s-ha/no-spread': 'Too.',
    });
    expect(report).toMatchObject({ passed: true, unusedSuppressions: [] });
  });
});

describe('a workload that needs the changed one', () => {
  const needing = (name) => annotated(sound(name), { 'cdk8s-ha/needs': 'default/web' });
  const others = [service(), namespace('team'), inNamespace('team', placed(needing('pay'), PLACES))];
  const accepted = annotated(sound('web', 1), { 'ignore.cdk8s-ha/single-replica': 'Cheaper.' });

  test("has an error if it is another team's, whatever the change accepts for itself", () => {
    const report = change(sound(), accepted, { others });
    expect(errorsIn(report)).toEqual(['outage-added Deployment/team/pay']);
    expect(report.findings.at(-1)).toMatchObject({ because: ['Deployment/default/web'] });
  });

  test('also where no pod is left at all', () => {
    expect(errorsIn(change(sound(), sound('web', 0), { others }))).toContain('outage-added Deployment/team/pay');
  });

  test('leaves the error to the cause if both are in the manifests', () => {
    const cluster = [NODES, service(), placed(sound(), PLACES), placed(needing('pay'), PLACES)];
    const report = checkChange({
      cluster,
      base: [sound(), needing('pay')],
      manifests: [sound('web', 1), needing('pay')],
    });
    expect(errorsIn(report)).toEqual(['outage-added Deployment/default/web']);
  });
});
