import { Duration } from 'cdk8s';
import { Replicas } from 'cdk8s-plus-28';
import { objectUrl, Stage, until, useControlPlane, zonedNodes } from '.';
import { startAutoscaling } from './autoscaling';
import { counts, fenced, objectsOf, small } from './workloads';
import { HighlyAvailableDeployment } from '../../src';
import { ZONE } from '../constructs/workloads/synth';

const RUNS = 6;
const [MIN, MAX] = [3, 12];
const HOUR_MS = 3_600_000;

const plane = useControlPlane();
let autoscaling: Awaited<ReturnType<typeof startAutoscaling>>;
beforeAll(async () => {
  autoscaling = await startAutoscaling(plane());
});
afterAll(() => autoscaling?.stop());

/** A ReplicaSet goes by how long a pod has been ready, so the test sets that time instead of waiting. */
async function backdate(stage: Stage, pods, ageMs: number) {
  const time = new Date(Date.now() - ageMs).toISOString();
  for (const pod of pods) {
    const conditions = pod.status.conditions.map((condition) => ({ ...condition, lastTransitionTime: time }));
    await stage.write('PATCH', `${objectUrl(pod)}/status`, { status: { startTime: time, conditions } });
  }
  await stage.settle();
}

/** Has the autoscaler go from 3 pods to 12 and back, on zones of 3, 1 and 1 nodes. */
function scaleOutAndIn(policies?) {
  const objects = objectsOf(HighlyAvailableDeployment, {
    containers: small,
    autoscaling: {
      maxReplicas: MAX,
      // These two only shorten the test.
      scaleUp: { policies: [{ replicas: Replicas.absolute(MAX) }] },
      scaleDown: { stabilizationWindow: Duration.seconds(0), policies },
    },
  });
  return fenced(plane(), zonedNodes({ a: 3, b: 1, c: 1 }), objects, async (stage) => {
    const { namespace } = stage.workloads[0].metadata;
    const reach = async (count: number, millicores: number) => {
      autoscaling.load.set(namespace, millicores);
      await until(`${count} pods`, () => stage.running().length === count, { timeoutMs: 300_000, everyMs: 200 });
      await stage.settle();
    };
    await reach(MIN, 10);
    const first = stage.running();
    await backdate(stage, first, 24 * HOUR_MS);

    await reach(MAX, 2000);
    const zonesAtPeak = counts(stage, ZONE).length;
    const added = stage.running().filter((pod) => !first.some(({ metadata }) => metadata.uid === pod.metadata.uid));
    await backdate(stage, added, HOUR_MS);

    const steps = [];
    plane().mirror.on('Deployment', ({ metadata, spec }) => {
      if (metadata.namespace !== namespace || spec.replicas === (steps.at(-1)?.replicas ?? MAX)) return;
      steps.push({ replicas: spec.replicas, at: Date.now() });
    });
    await reach(MIN, 10);
    return {
      zonesAtPeak,
      steps: steps.map(({ replicas }) => replicas),
      seconds: Math.round((steps.at(-1).at - steps[0].at) / 1000),
      atEnd: counts(stage, ZONE),
    };
  });
}

const runs = (policies?) => Promise.all(Array.from({ length: RUNS }, () => scaleOutAndIn(policies)));

test.concurrent('by default the autoscaler removes one pod at a time, and each zone keeps one', async () => {
  for (const run of await runs()) {
    expect(run).toMatchObject({ zonesAtPeak: 3, steps: [11, 10, 9, 8, 7, 6, 5, 4, 3], atEnd: [1, 1, 1] });
    expect(run.seconds).toBeGreaterThanOrEqual(8 * 14);
  }
});

test.concurrent("with Kubernetes' own policy it goes back in one step, and all pods end in one zone", async () => {
  const results = await runs([{ replicas: Replicas.percent(100), duration: Duration.seconds(15) }]);
  for (const run of results) expect(run).toMatchObject({ zonesAtPeak: 3, steps: [3] });
  // The scheduler breaks ties by chance, so a rare run may keep a second zone.
  expect(results.filter(({ atEnd }) => atEnd.length === 1).length).toBeGreaterThan(RUNS / 2);
});
