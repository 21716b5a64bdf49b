// node placement-app.cjs plain|placed|each-name|by-hand MANIFEST OUTDIR
// Plain JavaScript, so that no loader's cost dilutes the ratio. Every variant imports the library; only those with a Placement load Placement's kinds.
const { ApiObject, App, Chart, Include, JsonPatch } = require('cdk8s');
const { Placement } = require('cdk8s-ha');

const [variant, manifest, outdir] = process.argv.slice(2);
const toleration = { key: 'example.org/dedicated', operator: 'Equal', value: 'apps' };

/** What Placement does to one Deployment of the benchmark, with JSON patches. */
function placeByHand(deployment) {
  const labelSelector = deployment.toJson().spec.selector;
  const spread = (topologyKey) => ({
    labelSelector,
    matchLabelKeys: ['pod-template-hash'],
    maxSkew: 1,
    nodeTaintsPolicy: 'Honor',
    topologyKey,
    whenUnsatisfiable: 'ScheduleAnyway',
  });
  const term = { podAffinityTerm: { labelSelector, topologyKey: 'kubernetes.io/hostname' }, weight: 50 };
  deployment.addJsonPatch(
    JsonPatch.add('/spec/template/spec/nodeSelector', { 'node.kubernetes.io/environment': 'production' }),
    JsonPatch.add('/spec/template/spec/tolerations', [toleration]),
    JsonPatch.add(
      '/spec/template/spec/topologySpreadConstraints',
      ['topology.kubernetes.io/zone', 'kubernetes.io/hostname'].map(spread),
    ),
    JsonPatch.add('/spec/template/spec/affinity', {
      podAntiAffinity: { preferredDuringSchedulingIgnoredDuringExecution: [term] },
    }),
  );
  new ApiObject(deployment, 'budget', {
    apiVersion: 'policy/v1',
    kind: 'PodDisruptionBudget',
    metadata: { name: deployment.name },
    spec: { maxUnavailable: '25%', selector: labelSelector, unhealthyPodEvictionPolicy: 'AlwaysAllow' },
  });
}

const app = new App({ outdir });
const chart = new Chart(app, 'included');
const include = new Include(chart, 'manifest', { url: manifest });
const deployments = include.apiObjects.filter(({ kind }) => kind === 'Deployment');
const props = { targets: [include], environment: 'production', extraTolerations: [toleration] };
if (variant === 'placed') new Placement(chart, 'placement', props);
if (variant === 'each-name') {
  for (const { name } of deployments) new Placement(chart, `place-${name}`, { ...props, names: [name] });
}
if (variant === 'by-hand') deployments.forEach(placeByHand);
app.synth();
