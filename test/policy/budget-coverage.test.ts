import fc from 'fast-check';
import { LabelIndex } from '../../src/kubernetes/label-index';
import { matchesSelector } from '../../src/kubernetes/selectors';
import { decideBudgets } from '../../src/policy/budget-coverage';
import { SelectorIndex } from '../../src/policy/selector-index';

const PARAMETERS = { seed: 21, numRuns: 500 };
const key = fc.constantFrom('app', 'tier', 'track');
const value = fc.constantFrom('x', 'y');
const labels = fc.dictionary(key, value, { minKeys: 1 });
const namespace = fc.constantFrom('one', 'two');
const selector = fc.record({
  matchLabels: fc.dictionary(key, value),
  matchExpressions: fc.array(
    fc.record({ key, operator: fc.constantFrom('In', 'NotIn', 'Exists'), values: fc.uniqueArray(value) }),
    { maxLength: 2 },
  ),
});

test('the indexes find what trying everything finds', () => {
  fc.assert(
    fc.property(
      fc.array(fc.record({ namespace, selector })),
      fc.array(fc.record({ namespace, labels })),
      (selectors, pods) => {
        const [bySelector, byPod] = [new SelectorIndex(), new LabelIndex(pods)];
        selectors.forEach((each) => bySelector.add(each));
        const match = (one, pod) => one.namespace === pod.namespace && matchesSelector(one.selector, pod.labels);
        const expectSame = (found, all) => expect(new Set(found)).toEqual(new Set(all));
        for (const pod of pods) {
          expectSame(
            bySelector.matching(pod.namespace, pod.labels),
            selectors.filter((one) => match(one, pod)),
          );
        }
        for (const one of selectors) {
          expectSame(
            byPod.select(one.namespace, one.selector),
            pods.filter((pod) => match(one, pod)),
          );
        }
      },
    ),
    { ...PARAMETERS, numRuns: 100 },
  );
});

test('every workload that wants a budget ends under exactly one, and no Job under ours', () => {
  const workload = fc.record({ matchLabels: labels, more: fc.dictionary(key, value), requested: fc.boolean() });
  fc.assert(
    fc.property(
      fc.array(workload, { maxLength: 6 }),
      fc.array(selector, { maxLength: 1 }),
      labels,
      (workloads, theirs, jobLabels) => {
        const requests = workloads.map(({ matchLabels, more, requested }, index) => ({
          name: `w${index}`,
          namespace: 'one',
          path: '',
          selector: { matchLabels },
          labels: { ...more, ...matchLabels },
          budget: { spec: {}, requested },
        }));
        const job = { namespace: 'one', labels: { 'job-name': 'job', ...jobLabels } };
        const decisions = decideBudgets(
          requests,
          theirs.map((each) => ({ name: 'theirs', namespace: 'one', path: '', selector: each })),
          [job],
        );
        const ours = [...decisions.values()].flatMap(({ spec }) => spec?.selector ?? []);
        for (const request of requests) {
          expect([...theirs, ...ours].filter((each) => matchesSelector(each, request.labels))).toHaveLength(1);
        }
        expect(ours.filter((each) => matchesSelector(each, job.labels))).toEqual([]);
      },
    ),
    PARAMETERS,
  );
});
