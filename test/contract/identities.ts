import { ApiObject, App, Chart, Size } from 'cdk8s';
import {
  CoreDnsDeployment,
  CoreDnsDistribution,
  HighlyAvailableDeployment,
  HighlyAvailableStatefulSet,
  Placement,
  SpareCapacity,
  ZonalDeployment,
  ZonalStatefulSet,
  ZoneRollout,
} from '../../src';
import { deployment, statefulSet } from '../rules/fixtures';

/** Every way in which the library names an object. Add to it; never change what is there. */
function contractApp() {
  const app = new App();
  const containers = [{ image: 'example.org/app:1', portNumber: 8080 }];
  const named = (name) => ({ metadata: { name }, selectorLabels: { app: name }, containers });
  const volumeClaimTemplates = [{ name: 'data', storage: Size.gibibytes(1) }];

  const shop = new Chart(app, 'shop', { namespace: 'shop' });
  new HighlyAvailableDeployment(shop, 'web', { containers, isolate: true }).exposeViaIngress('/');
  new HighlyAvailableDeployment(shop, 'api', named('api')).exposeViaService();
  new HighlyAvailableStatefulSet(shop, 'db', { containers, replicas: 2, volumeClaimTemplates });
  new HighlyAvailableStatefulSet(shop, 'store', { ...named('store'), replicas: 3, quorum: true, volumeClaimTemplates });

  const zoned = new Chart(app, 'zoned', { namespace: 'zoned' });
  const zones = ['a', 'b'];
  const rollout = ZoneRollout.MANUAL;
  const triggers = [{ type: 'kafka', metadata: { consumerGroup: 'mail' } }];
  new ZonalStatefulSet(zoned, 'log', { containers, zones, rollout, volumeClaimTemplates });
  new ZonalStatefulSet(zoned, 'store', { ...named('store'), zones, rollout });
  new ZonalDeployment(zoned, 'web', { containers, zones, autoscaling: { maxReplicas: 4 } }).exposeViaIngress('/');
  new ZonalDeployment(zoned, 'api', { ...named('api'), zones }).exposeViaService();
  const mail = new HighlyAvailableDeployment(zoned, 'mail', { containers, autoscaling: { maxReplicas: 9, triggers } });
  new SpareCapacity(zoned, 'spare', { workloads: [mail] });
  new SpareCapacity(zoned, 'room', { metadata: { name: 'room' }, replicas: 2, memory: Size.gibibytes(1) });

  const vendor = new Chart(app, 'vendor');
  const otherSelector = {
    selector: { matchLabels: { app: 'members' } },
    template: statefulSet(3, {}, { name: 'members' }).spec.template,
  };
  new ApiObject(vendor, 'deployment', deployment(2));
  new ApiObject(vendor, 'namesake', statefulSet(3, {}, otherSelector));
  new Placement(vendor, 'placement', { targets: [vendor] });

  for (const distribution of Object.values(CoreDnsDistribution)) {
    const clusterIP = distribution === CoreDnsDistribution.EKS ? '10.100.0.10' : undefined;
    new CoreDnsDeployment(new Chart(app, `dns-${distribution}`), 'dns', {
      distribution,
      clusterIP,
      kubernetesVersion: '1.34',
      autoscaling: {},
    });
  }
  return app;
}

/** By construct path: what identifies each live object, and its fields that cannot change. */
export function identities() {
  const app = contractApp();
  app.synthYaml();
  return JSON.parse(
    JSON.stringify(
      Object.fromEntries(
        app.node
          .findAll()
          .filter(ApiObject.isApiObject)
          .map((object: ApiObject) => {
            const {
              apiVersion,
              kind,
              metadata: { namespace, name },
              spec = {},
              roleRef,
            } = object.toJson();
            const { selector, podSelector, serviceName, podManagementPolicy, volumeClaimTemplates, clusterIP } = spec;
            const immutable = {
              selector,
              podSelector,
              serviceName,
              podManagementPolicy,
              volumeClaimTemplates,
              clusterIP,
              roleRef,
            };
            return [object.node.path, { apiVersion, kind, namespace, name, ...immutable }];
          }),
      ),
    ),
  );
}
