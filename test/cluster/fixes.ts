// Whether a real control plane shows a finding's fault, before its fix and after it.
import { ControlPlane } from './harness/control-plane';
import { fence } from './harness/fence';
import { observe, type Observed } from './harness/observe';
import { Stage } from './harness/stage';
import { applyFix } from '../fixes/apply';
import { HOST, ZONE } from '../rules/fixtures';

const MUST_SURVIVE = 'cdk8s-ha/must-survive';
const LOSS_LABELS = { zone: ZONE, node: HOST, spot: 'karpenter.sh/capacity-type=spot' };

/** Undefined where the drill did not run, because some workload did not come up whole. */
const SHOWS_FAULT: Record<string, (seen: Observed) => boolean | undefined> = {
  'pods-pending': ({ running, replicas }) => running < replicas,
  'rollout-stuck': ({ rollout }) => rollout && rollout === 'stuck',
  'drain-blocked': ({ drain }) => drain && drain === 'blocked',
  'zone-loss-unrecovered': ({ recovered, replicas }) => recovered && Object.values(recovered).some((n) => n < replicas),
};

/** Of objectives, those that count the pods left at the moment of loss need no clock. */
const asksToKeep = ({ rule, message }) => rule === 'objective-missed' && / must keep /.test(message);

export const canBeSeen = (finding) => finding.rule in SHOWS_FAULT || asksToKeep(finding);

export function withObjective(objective, workload) {
  const annotations = { ...workload.metadata.annotations, [MUST_SURVIVE]: JSON.stringify([objective]) };
  return { ...workload, metadata: { ...workload.metadata, annotations } };
}

/** Whether the loss would leave too few pods of the workloads that state the objective, which count as one. */
function keepsTooFew(plane: ControlPlane, input): Promise<boolean> {
  const { nodes, objects } = fence(input.nodes, input.objects);
  return Stage.run(plane, nodes, objects, (stage) => {
    const workloads = stage.workloads.filter(({ metadata }) => metadata.annotations?.[MUST_SURVIVE]);
    const [{ loss, keep = 1 }] = JSON.parse(workloads[0].metadata.annotations[MUST_SURVIVE]);
    const [key, only] = (LOSS_LABELS[loss] ?? loss).split('=');
    const places = workloads
      .flatMap((workload) => stage.running(workload))
      .map((pod) => nodes.find(({ metadata }) => metadata.name === pod.spec.nodeName).metadata.labels[key]);
    const parts = only === undefined ? places.filter((place) => place !== undefined) : [only];
    return places.length < keep || parts.some((part) => places.filter((place) => place !== part).length < keep);
  });
}

export async function faultBeforeAndAfter(plane: ControlPlane, input, finding) {
  const { rule, object, fix } = finding;
  const shows = async ({ nodes, objects }) =>
    asksToKeep(finding)
      ? keepsTooFew(plane, { nodes, objects })
      : SHOWS_FAULT[rule]((await observe(plane, nodes, objects))[object.split('/')[2]]);
  const before = await shows(input);
  return { before, after: before ? await shows(applyFix(input, fix)) : undefined };
}
