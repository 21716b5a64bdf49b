import { Testing } from 'cdk8s';
import * as fc from 'fast-check';
import { add, budgetsIn, deployment, job, place, podSpecOf, template, workload } from './support';
import { WhenUnsatisfiable } from '../../../src';
import { matchesSelector } from '../../../src/kubernetes/selectors';

const RUNS = { seed: 4, numRuns: 150 };
const FIELDS = ['nodeSelector', 'tolerations', 'affinity', 'topologySpreadConstraints', 'priorityClassName'];

const word = fc.constantFrom('a', 'b', 'c');
const labels = fc.dictionary(word, word, { noNullPrototype: true });
const { anything } = fc.letrec((tie) => ({
  anything: fc.oneof(
    { maxDepth: 2 },
    fc.constantFrom(null, 0, false, '', '0', 1.5),
    fc.array(tie('anything'), { maxLength: 2 }),
    fc.dictionary(word, tie('anything'), { noNullPrototype: true }),
  ),
}));
const some = (model: Record<string, fc.Arbitrary<unknown>>) =>
  fc.record(model, { requiredKeys: [], noNullPrototype: true });
const all = (model: Record<string, fc.Arbitrary<unknown>>) => fc.record(model, { noNullPrototype: true });
const topologyKey = fc.constantFrom('topology.kubernetes.io/zone', 'kubernetes.io/hostname', 'rack');

const podSpecs = some({
  futureField: anything,
  nodeSelector: fc.option(labels),
  tolerations: fc.option(fc.array(all({ key: word, futureField: anything }), { maxLength: 2 })),
  topologySpreadConstraints: fc.uniqueArray(all({ topologyKey, futureField: anything }), {
    selector: (entry) => entry.topologyKey,
  }),
  affinity: fc.option(
    some({
      podAffinity: anything,
      podAntiAffinity: some({ requiredDuringSchedulingIgnoredDuringExecution: anything }),
    }),
  ),
});
const options = some({
  environment: word,
  extraTolerations: fc.array(all({ key: word }), { maxLength: 2 }),
  priorityClassName: word,
  kubernetesVersion: fc.constantFrom('1.25', '1.34'),
  extraSpread: fc.constant([{ topologyKey: 'row', whenUnsatisfiable: WhenUnsatisfiable.DO_NOT_SCHEDULE }]),
});
const workloads = fc
  .tuple(fc.constantFrom('Deployment', 'StatefulSet', 'DaemonSet'), podSpecs, anything)
  .map(([kind, podSpec, futureField]) => workload(kind, 'web', podSpec, { futureField }));

test('placement only adds, and only to its five fields', () => {
  fc.assert(
    fc.property(workloads, options, (object, props) => {
      const chart = Testing.chart();
      add(chart, object);
      const [before] = Testing.synth(chart);
      const [after] = place([object], props);
      for (const field of FIELDS) {
        const [was, is] = [podSpecOf(before)[field], podSpecOf(after)[field]];
        if (Array.isArray(was)) expect(is.slice(0, was.length)).toEqual(was);
        else if (was !== undefined) expect(is).toMatchObject(was);
        delete podSpecOf(before)[field];
        delete podSpecOf(after)[field];
      }
      expect(after).toEqual(before);
    }),
    RUNS,
  );
});

test('placing what has been placed changes nothing', () => {
  fc.assert(
    fc.property(workloads, options, (object, props) => {
      const once = place([object], props);
      expect(place(once, props)).toEqual(once);
    }),
    RUNS,
  );
});

test("however selectors overlap, each workload's pods are under one budget and a Job's under none", () => {
  const pods = fc.array(fc.tuple(labels, labels), { minLength: 1, maxLength: 4 });
  fc.assert(
    fc.property(pods, fc.array(labels, { maxLength: 2 }), (sets, jobs) => {
      const objects = sets.map(([selected, extra], index) =>
        deployment(
          `web${index}`,
          {},
          {
            selector: { matchLabels: { app: 'x', ...selected } },
            template: template({ app: 'x', ...extra, ...selected }),
          },
        ),
      );
      const budgets = budgetsIn(
        place([...objects, ...jobs.map((own, index) => job(`job${index}`, { app: 'x', ...own }))]),
      );
      const over = (podLabels) => budgets.filter(({ spec }) => matchesSelector(spec.selector, podLabels)).length;
      expect(objects.map(({ spec }) => over(spec.template.metadata.labels))).toEqual(objects.map(() => 1));
      expect(jobs.map((own) => over({ app: 'x', ...own, 'job-name': 'any' }))).toEqual(jobs.map(() => 0));
    }),
    RUNS,
  );
});
