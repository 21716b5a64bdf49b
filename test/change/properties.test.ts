import { checkChange, counting, edited, probed, service } from './support';
import { analyze } from '../../src/analysis';
import { FailOn } from '../../src/check/options';
import { Dice, generateCase, generateWorkload } from '../cluster/differential/generate';
import { namespace, quota } from '../cluster/whole/objects';
import { deployment, node } from '../rules/fixtures';
import { liveInputOf, placed } from '../simulation/dumps';

const seedsUpTo = (count: number) => Array.from({ length: count }, (_, seed) => seed);
const isWorkload = ({ spec }) => spec?.template !== undefined;

/** Manifests, and a cluster in any state: behind or ahead of them, short of pods, with nodes down and a policy against them. */
function generate(seed: number) {
  const dice = new Dice(seed);
  const { nodes, objects } = generateCase(seed);
  const written = objects.filter(({ kind }) => kind !== 'Pod');
  const services = written.filter(isWorkload).map(({ metadata: { name } }) => service({ app: name }, name));
  const place = () => dice.pick([...nodes.map(({ metadata }) => metadata.name), `${nodes[0].metadata.name}!`, '-']);
  const running = (workload) => placed(workload, Array.from({ length: dice.between(0, 4) }, place));
  const drifted = (workload) =>
    dice.pick([
      workload,
      generateWorkload(dice, workload.metadata.name, [], 0.2),
      edited(workload, ({ spec }) => (spec.selector.matchLabels.old = spec.template.metadata.labels.old = 'yes')),
    ]);
  const down = (each) => edited(each, ({ status }) => (status.conditions[0].status = 'Unknown'));
  const cluster = [
    nodes.map((each) => (dice.chance(0.15) ? down(each) : each)),
    objects.filter(({ kind }) => kind === 'Pod'),
    written.filter((each) => isWorkload(each) && dice.chance(0.8)).flatMap((each) => running(drifted(each))),
    running(generateWorkload(dice, 'neighbour', [], 0.2)),
    services,
    dice.maybe(0.2, () => quota({ pods: dice.between(1, 12) })) ?? [],
  ].flat();
  const policy = dice.maybe(0.2, () => namespace('default', { 'pod-security.kubernetes.io/enforce': 'restricted' }));
  const manifests = [...written, ...services, ...(policy ? [policy] : [])];
  return JSON.parse(JSON.stringify({ cluster, manifests, base: dice.shuffled(manifests) }));
}

const inputOf = (cluster, manifests) => liveInputOf(cluster, manifests, { settings: { seeds: seedsUpTo(4) } });

test('the same manifests on both sides bring nothing new, whatever the cluster', () => {
  const rules = new Set<string>();
  for (const seed of seedsUpTo(120)) {
    const { cluster, manifests, base } = generate(seed);
    const { findings, againstBase } = analyze({ ...inputOf(cluster, manifests), base: inputOf(cluster, base).objects });
    const { standings, fixed, byChance } = againstBase();
    const unknown = findings.filter((finding) => standings.get(finding).state !== 'known');
    expect({ seed, unknown, fixed, byChance }).toEqual({ seed, unknown: [], fixed: [], byChance: [] });
    for (const { rule } of findings) rules.add(rule);
  }
  expect([...rules]).toEqual(
    expect.arrayContaining([
      'change-refused',
      'pods-pending',
      'pods-refused',
      'drain-blocked',
      'zone-loss-unrecovered',
    ]),
  );
});

test.each([200, 201, 202, 203])('and the command passes them, with all its orders: seed %s', (seed) => {
  const report = checkChange(generate(seed), { failOn: FailOn.WARNING });
  expect(report.findings).not.toEqual([]);
  expect([report.passed, counting(report)]).toEqual([true, []]);
});

test('the order of the objects changes nothing but the order of the report', () => {
  for (const seed of seedsUpTo(40)) {
    const { cluster, manifests, base: shuffled } = generate(seed);
    const [asWritten, reordered] = [manifests, shuffled].map((objects) => {
      const { findings, workloads } = analyze(inputOf(cluster, objects));
      expect(workloads.map(({ name }) => name)).toEqual(
        objects.filter(isWorkload).map(({ metadata }) => metadata.name),
      );
      return [...findings.map(({ line, ...rest }) => rest), ...workloads].map((each) => JSON.stringify(each)).sort();
    });
    expect({ seed, results: reordered }).toEqual({ seed, results: asWritten });
  }
});

test('a fault that needs one workload to be applied before another is found, wherever they stand', () => {
  // Applied first, the small pods take a node each, and leave none for the large one.
  const cluster = [node('a1', { cpu: '4' }), node('a2', { cpu: '4' })];
  const objects = [deployment(1, probed('3500m'), { name: 'large' }), deployment(2, probed('1'), { name: 'small' })];
  for (const manifests of [objects, [...objects].reverse()]) {
    const pending = checkChange({ cluster, manifests }).findings.find(({ rule }) => rule === 'pods-pending');
    expect(pending.object).toBe('Deployment/default/large');
    expect(pending.odds).toBeCloseTo(0.5, 0.5);
  }
});
