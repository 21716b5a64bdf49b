import { Case } from './generate';
import { analyze } from '../../../src/analysis';
import { parseVersion } from '../../../src/kubernetes/version';
import { inputOf } from '../../rules/fixtures';
import { Observed } from '../harness/observe';

export type Results = Record<string, Observed>;

/**
 * - same: every field is as reported.
 * - tie: some field came out better than the reported worst, and the model reaches that too under another order.
 * - false alarm: some field came out better than under any order.
 * - false green: some field came out worse than reported.
 */
export type Agreement = 'same' | 'tie' | 'false alarm' | 'false green';

const ORDERS_SEARCHED = 2000;

function predict({ nodes, objects }: Case, version: string, seeds?: number[]): Results {
  const input = inputOf(nodes, objects, { kubernetesVersion: parseVersion(version), settings: { seeds } });
  return Object.fromEntries(analyze(input).workloads.map(({ result }) => [result.name, result as Observed]));
}

/** Each field as a number of which more is better. */
function fieldsOf(results: Results): Map<string, number> {
  return new Map(
    Object.entries(results).flatMap(
      ([name, { running, rollout, drain, recovered = {} }]) =>
        [
          [`${name} running`, running],
          ...(rollout ? [[`${name} rollout`, Number(rollout === 'completes')]] : []),
          ...(drain ? [[`${name} drain`, Number(drain === 'completes')]] : []),
          ...Object.entries(recovered).map(([zone, pods]) => [`${name} recovered ${zone}`, pods]),
        ] as [string, number][],
    ),
  );
}

export function compare(input: Case, version: string, observed: Results): { agreement: Agreement; fields: string[] } {
  const real = fieldsOf(observed);
  const reported = fieldsOf(predict(input, version));
  const describe = (fields) =>
    fields.map((field) => `${field}: real ${real.get(field)}, reported ${reported.get(field)}`);
  const worse = [...real.keys()].filter((field) => real.get(field) < reported.get(field));
  if (worse.length > 0) return { agreement: 'false green', fields: describe(worse) };

  const better = [...real.keys()].filter((field) => real.get(field) > reported.get(field));
  let unexplained = better;
  for (let seed = 0; seed < ORDERS_SEARCHED && unexplained.length > 0; seed++) {
    const once = fieldsOf(predict(input, version, [seed]));
    unexplained = unexplained.filter((field) => !(once.get(field) >= real.get(field)));
  }
  if (unexplained.length > 0) return { agreement: 'false alarm', fields: describe(unexplained) };
  return { agreement: better.length > 0 ? 'tie' : 'same', fields: describe(better) };
}

/** It deploys whole, and still has several hard settings or runs out of nodes in a rollout or a drain. Few cases do, and the model is most at risk there. */
export function isTight({ nodes, objects }: Case): boolean {
  const verdicts = [
    ...analyze(inputOf(nodes, objects, { settings: { seeds: [0, 1, 2, 3] } })).context.results.values(),
  ];
  const hardSettings = JSON.stringify(objects).match(/DoNotSchedule|requiredDuring|hostPort/g)?.length ?? 0;
  return (
    verdicts.every(({ whole }) => whole) &&
    (hardSettings >= 3 || verdicts.some((each) => each.stuckRollout ?? each.blockedDrain?.diagnosis))
  );
}

export const disagrees = (agreement: Agreement) => agreement.startsWith('false');

/** Whether some drill went wrong. A StatefulSet's members on a lost zone are never replaced, so there only losing all counts. */
export function wentWrong({ objects }: Case, results: Results): boolean {
  return Object.entries(results).some(([name, { replicas, running, rollout, drain, recovered = {} }]) => {
    const stateful = objects.some(({ kind, metadata }) => kind === 'StatefulSet' && metadata.name === name);
    return (
      running < replicas ||
      rollout === 'stuck' ||
      drain === 'blocked' ||
      Object.values(recovered).some((pods) => pods < (stateful ? 1 : replicas))
    );
  });
}
