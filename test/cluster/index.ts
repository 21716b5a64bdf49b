// A real control plane for tests:
//
//   const plane = useControlPlane();
//   test('six pods survive a zone', () => Stage.run(plane(), zonedNodes({ a: 2, b: 2 }), chart.toJson(), async (stage) => {
//     expect(stage.countBy(ZONE_LABEL)).toEqual({ a: 3, b: 3 });
//     expect([await rollout(stage), await drain(stage), await loseZone(stage, 'a')]).toEqual(['completes', 'completes', 6]);
//   }));
//
// A stage has the plane to itself, unless `fence` has set its nodes and objects apart from those of other stages.
// With `useControlPlane({ nodeController: true })`, `timeLoss` gives the seconds that a loss of nodes really takes.
import { ControlPlane, PlaneOptions } from './harness/control-plane';

export { collectionUrl, objectUrl } from './harness/api';
export { ControlPlane } from './harness/control-plane';
export { blockedInDrain, drain, loseZone, rollout } from './harness/drills';
export { fence } from './harness/fence';
export { node, zonedNodes } from './harness/nodes';
export { timeLoss } from './harness/outage';
export { Stage } from './harness/stage';
export { freePorts, LATEST, sleep, tool, until } from './harness/tools';

/** Runs a control plane around the tests of a file or `describe` block. */
export function useControlPlane(options?: PlaneOptions): () => ControlPlane {
  let plane: ControlPlane;
  beforeAll(async () => {
    plane = await ControlPlane.start(options);
  });
  afterAll(() => plane?.stop());
  return () => plane;
}
