import * as path from 'node:path';
import { App, AppProps, Chart, Include } from 'cdk8s';
import { TaintEffect } from 'cdk8s-plus-28';
import { Placement, WhenUnsatisfiable } from 'cdk8s-ha';

/** What `helm template edge chart` prints, so that this example runs without helm. A `Helm` construct is placed the same way. */
function rendered(chart: Chart): Include {
  return new Include(chart, 'controller', { url: path.join(__dirname, 'rendered.yaml') });
}

/** Someone else's chart on bare metal that has racks and no zones. Its hook Job and node agent offer no values for placement. */
export function createApp(props?: AppProps, render: (chart: Chart) => Include = rendered): App {
  const app = new App(props);
  const chart = new Chart(app, 'racks', { namespace: 'edge' });

  new Placement(chart, 'placement', {
    targets: [render(chart)],
    zoneSpread: { topologyKey: 'example.org/rack', whenUnsatisfiable: WhenUnsatisfiable.DO_NOT_SCHEDULE },
    nodeSelector: { 'example.org/role': 'edge' },
    extraTolerations: [{ key: 'example.org/role', value: 'edge', effect: TaintEffect.NO_SCHEDULE }],
  });
  return app;
}

if (require.main === module) createApp({ outdir: 'dist/racks' }).synth();
