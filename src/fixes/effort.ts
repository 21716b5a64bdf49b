// The limit on the search's effort, in the simulation's units of work.
import type { Plan } from './plan';
import type { Analysis } from '../analysis/result';
import { isDaemon } from '../inventory/workload';
import { amountOf } from '../kubernetes/pod-requests';
import { seedsFor } from '../simulation';
import { podsAtWork, workOfOrder } from '../simulation/work';
import { sumOf } from '../support/collections';

/** What a run costs before it simulates anything. */
const STARTING_UP = 600_000;

/** The search may do the work of this many runs without it. */
const RUNS = 7;

export function ordersOf({ drilled, context }: Analysis): number {
  return drilled ? seedsFor(context).length : 0;
}

/** The work that one order of an analysis took. */
export function workPerOrder({ context: { results, nodes, workloads } }: Analysis): number {
  const waiting = sumOf([...results], ([workload, { start }]) =>
    isDaemon(workload) ? 0 : Math.max(0, workload.replicas - start.nodes.length),
  );
  return workOfOrder(Math.max(0, podsAtWork(workloads) - waiting), nodes.length, waiting);
}

/** The work that a whole analysis took. Reading the objects costs about as much as one order. */
export function workOf(analysis: Analysis, orders = ordersOf(analysis)): number {
  return (orders + 1) * workPerOrder(analysis);
}

/** The work that a search may do: that of so many runs. */
export function workLimit(base: Analysis, runs = RUNS): number {
  return runs * (STARTING_UP + workOf(base));
}

/** Gives the most that a check with a plan can take, which is when every pod that has a place runs. */
export function workEstimator(base: Analysis): (plan: Plan, orders?: number) => number {
  const { nodes, workloads } = base.context;
  const allOrders = ordersOf(base);
  const pods = podsAtWork(workloads);
  const placesOn = new Map(nodes.map(({ name, allocatable }) => [name, amountOf('pods', allocatable.pods)]));
  const places = sumOf(placesOn.values(), Number);
  return ({ addNodes }, orders = allOrders) => {
    const running = Math.min(pods, places + sumOf(addNodes, ({ like, count }) => count * placesOn.get(like)!));
    return (orders + 1) * workOfOrder(running, placesOn.size + sumOf(addNodes, ({ count }) => count), pods - running);
  };
}
