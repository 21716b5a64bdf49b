import { CORDON, tolerates, UNREACHABLE_NO_EXECUTE, UNREACHABLE_NO_SCHEDULE } from '../../kubernetes/tolerations';
import type { PodSpec } from '../../kubernetes/types';

/** What a drill can do to a node. */
export enum NodeState {
  UP,
  CORDONED,
  UNREACHABLE,
  /** Not in the cluster: it has yet to be started, or has been removed. */
  ABSENT,
}

/** A set of states, as an array with a 1 at each. */
function statesWith(cordoned: boolean, unreachable: boolean): Uint8Array {
  const flags = new Uint8Array(NodeState.ABSENT + 1);
  flags[NodeState.UP] = 1;
  flags[NodeState.CORDONED] = Number(cordoned);
  flags[NodeState.UNREACHABLE] = Number(unreachable);
  return flags;
}

export const PRESENT_STATES = statesWith(true, true);

/** The states whose taints a pod tolerates. */
export function statesOpenTo(spec: PodSpec): Uint8Array {
  const toleratesOutage = tolerates(spec, UNREACHABLE_NO_SCHEDULE) && tolerates(spec, UNREACHABLE_NO_EXECUTE);
  return statesWith(tolerates(spec, CORDON), toleratesOutage);
}
