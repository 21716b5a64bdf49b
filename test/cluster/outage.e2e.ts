// How long a loss lasts with the real node controller, beside the seconds that the check gives for it.
import { fence, LATEST, sleep, Stage, timeLoss, useControlPlane, zonedNodes } from '.';
import { analyze } from '../../src/analysis';
import { UNREACHABLE_NO_EXECUTE } from '../../src/kubernetes/tolerations';
import { deployment, HOST, required, term } from '../rules/fixtures';
import { inputOfDump } from './whole/dump-input';

const plane = useControlPlane({ nodeController: true });

const RACK = 'example.org/rack';
const TOLERANCE_SECONDS = 10;

interface Layout {
  /** A name that no other test uses. */
  readonly zone: string;
  readonly size: number;

  /** How many of the zone's nodes are in the rack that will be lost. */
  readonly lost: number;
  readonly replicas?: number;
  readonly tolerationSeconds: number;

  /** More labels for the nodes of the rack. */
  readonly labels?: Record<string, string>;
}

/** Each pod is on a node of its own in the rack, and a second zone has room for them all. */
function onRack(layout: Layout, body: (stage: Stage, rack: string[]) => Promise<void>) {
  const { zone, size, lost, replicas = lost, tolerationSeconds } = layout;
  const all = zonedNodes({ [zone]: size, [`${zone}-other`]: lost });
  for (const { metadata } of all.slice(0, lost)) Object.assign(metadata.labels, { [RACK]: 'r1' }, layout.labels);
  const inRack = { weight: 100, preference: { matchExpressions: [{ key: RACK, operator: 'Exists' }] } };
  const pod = {
    affinity: {
      nodeAffinity: { preferredDuringSchedulingIgnoredDuringExecution: [inRack] },
      podAntiAffinity: required(term(HOST)),
    },
    tolerations: [{ ...UNREACHABLE_NO_EXECUTE, operator: 'Exists', tolerationSeconds }],
  };
  const { nodes, objects } = fence(all, [deployment(replicas, pod)]);
  const rack = nodes.slice(0, lost).map(({ metadata }) => metadata.name);
  return Stage.run(plane(), nodes, objects, (stage) => body(stage, rack));
}

function foretold(stage: Stage, loss: string) {
  const dump = [...stage.nodes, ...['Deployment', 'ReplicaSet', 'Pod'].flatMap((kind) => stage.list(kind))];
  const [web] = analyze(inputOfDump(dump, { losses: [loss], kubernetesVersion: LATEST })).workloads;
  return web.losses.find((each) => each.loss === loss);
}

test.concurrent.each([
  ['one node', 'node', { zone: 'a', size: 2, lost: 1, tolerationSeconds: 20 }],
  ['a zone of three nodes', 'zone', { zone: 'b', size: 3, lost: 3, tolerationSeconds: 1 }],
  ['three nodes of a zone of six', `${RACK}=r1`, { zone: 'c', size: 6, lost: 3, tolerationSeconds: 1 }],
])('the loss of %s lasts as long as the check says', (_, loss, layout) =>
  onRack(layout, async (stage, rack) => {
    const reported = foretold(stage, loss);
    const { web: real } = await timeLoss(stage, rack);

    const pods = { survivors: 0, recovered: layout.lost };
    expect({ real, reported }).toMatchObject({ real: pods, reported: pods });
    expect(Math.abs(real.outageSeconds - reported.outageSeconds)).toBeLessThanOrEqual(TOLERANCE_SECONDS);
    expect(Math.abs(real.recoverySeconds - reported.recoverySeconds)).toBeLessThanOrEqual(TOLERANCE_SECONDS);
  }),
);

test.concurrent('while most of a small zone is down, no pod leaves it, and the check gives no seconds', () =>
  onRack({ zone: 'd', size: 4, lost: 3, replicas: 1, tolerationSeconds: 1 }, async (stage, rack) => {
    const reported = foretold(stage, `${RACK}=r1`);
    // The first node that is noticed may be emptied as a single failure, so the pod's goes silent a whole round later.
    const { nodeName } = stage.running()[0].spec;
    for (const name of rack.filter((each) => each !== nodeName)) stage.plane.kubelet.deadNodes.add(name);
    await sleep(9000);
    const { web: real } = await timeLoss(stage, rack, 70);

    expect(real).toEqual({ survivors: 0, recovered: 0 });
    expect(reported).toEqual({ loss: `${RACK}=r1`, worst: 'r1', survivors: 0, recovered: 0 });
  }),
);

test.concurrent(
  "a deleted spot node's pod is replaced within the pod collector's last two rounds before the check's time",
  () =>
    onRack(
      { zone: 'e', size: 2, lost: 1, tolerationSeconds: 300, labels: { 'karpenter.sh/capacity-type': 'spot' } },
      async (stage, rack) => {
        const reported = foretold(stage, 'spot');
        const timing = timeLoss(stage, rack);
        await stage.plane.api.must('DELETE', `/api/v1/nodes/${rack[0]}`);
        const { web: real } = await timing;

        expect(real.recoverySeconds).toBeLessThanOrEqual(reported.recoverySeconds + TOLERANCE_SECONDS);
        expect(real.recoverySeconds).toBeGreaterThanOrEqual(reported.recoverySeconds - 2 * 20 - TOLERANCE_SECONDS);
      },
    ),
);
