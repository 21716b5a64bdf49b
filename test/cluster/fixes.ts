// Whether a real control plane shows a finding's fault, before its fix and after it.
import { ControlPlane } from './harness/control-plane';
import { observe, type Observed } from './harness/observe';
import { applyFix } from '../fixes/apply';

/** Undefined where the drill did not run, because some workload did not come up whole. */
const SHOWS_FAULT: Record<string, (seen: Observed) => boolean | undefined> = {
  'pods-pending': ({ running, replicas }) => running < replicas,
  'rollout-stuck': ({ rollout }) => rollout && rollout === 'stuck',
  'drain-blocked': ({ drain }) => drain && drain === 'blocked',
  'zone-loss-unrecovered': ({ recovered, replicas }) => recovered && Object.values(recovered).some((n) => n < replicas),
};

export const canBeSeen = ({ rule }) => rule in SHOWS_FAULT;

export async function faultBeforeAndAfter(plane: ControlPlane, input, { rule, object, fix }) {
  const shows = async ({ nodes, objects }) =>
    SHOWS_FAULT[rule]((await observe(plane, nodes, objects))[object.split('/')[2]]);
  const before = await shows(input);
  return { before, after: before ? await shows(applyFix(input, fix)) : undefined };
}
