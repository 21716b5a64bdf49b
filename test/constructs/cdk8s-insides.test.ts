// What each file of src/constructs/cdk8s takes for granted. These tests use plain cdk8s, so a failure here says that cdk8s has changed.
import { ApiObject, App, Chart, JsonPatch, Size, Testing, Yaml, YamlOutputType } from 'cdk8s';
import * as plus from 'cdk8s-plus-28';
import { dns } from './coredns/dns';
import { add, deployment } from './placement/support';
import { containers, web, written } from './workloads/synth';
import { HighlyAvailableStatefulSet, Placement, PlacementDefaults } from '../../src';
import { dropAddressLabel, dropSelector } from '../../src/constructs/cdk8s/address-label';
import { originalJson, rewriteJson } from '../../src/constructs/cdk8s/api-objects';
import { isPatched } from '../../src/constructs/cdk8s/patched';
import { LINE } from '../../src/constructs/cdk8s/plus';
import { classOf, rendered, renderedProbe, selectorOf } from '../../src/constructs/cdk8s/rendering';
import { jsonWithAllFields } from '../../src/constructs/cdk8s/schema-filter';
import { changesWhenRead } from '../../src/constructs/cdk8s/spread';
import {
  claimTemplatesOf,
  podSpecWithAllVolumes,
  replaceService,
  specWithoutClaimTemplates,
} from '../../src/constructs/cdk8s/stateful-set';
import { oncePerSynth } from '../../src/constructs/cdk8s/synthesis';
import { keepText } from '../../src/constructs/cdk8s/yaml-text';

const CONFIG_MAP = { apiVersion: 'v1', kind: 'ConfigMap' };

function plain(props = {}) {
  const chart = Testing.chart();
  const workload = new plus.Deployment(chart, 'web', { containers: containers(), ...props });
  return { chart, workload, object: ApiObject.of(workload) };
}

function plainSet() {
  const chart = Testing.chart();
  return { chart, set: new plus.StatefulSet(chart, 'store', { containers: containers() }) };
}

test('address-label: an undefined label is left out of the pods and of a Service', () => {
  const { chart, set } = plainSet();
  set.podMetadata.addLabel('app', 'store');
  set.service.selectLabel('app', 'store');
  dropAddressLabel(set);
  dropSelector(set.service, 'cdk8s.io/metadata.addr');
  const [service, workload] = Testing.synth(chart);
  expect([service.spec.selector, workload.spec.template.metadata.labels]).toStrictEqual([
    { app: 'store' },
    { app: 'store' },
  ]);
});

test("api-objects: every output type writes what the instance's toJson gives", () => {
  for (const yamlOutputType of Object.values(YamlOutputType).filter((each) => typeof each === 'number')) {
    const { files } = written(
      (app) => {
        const object = new ApiObject(new Chart(app, 'shop'), 'map', CONFIG_MAP);
        rewriteJson(object, (json) => ({ ...json, immutable: true }));
        expect(originalJson(object)).not.toHaveProperty('immutable');
      },
      { yamlOutputType },
    );
    expect(files).toEqual([expect.stringContaining('immutable: true')]);
  }
});

test('patched: an object keeps its patches in a list named patches', () => {
  const { object } = plain();
  expect(isPatched(object)).toBe(false);
  object.addJsonPatch(JsonPatch.add('/spec/paused', true));
  expect(isPatched(object)).toBe(true);
});

describe('rendering', () => {
  test('value classes give what will be written', () => {
    const { workload, object } = plain({ strategy: plus.DeploymentStrategy.recreate() });
    expect(rendered(workload.strategy)).toEqual(object.toJson().spec.strategy);
    expect(selectorOf(workload)).toMatchObject(object.toJson().spec.selector);
    expect(rendered(plus.LabelSelector.of({ labels: { app: 'web' } }))).toMatchObject({ matchLabels: { app: 'web' } });
    expect(rendered(plus.Replicas.percent(50))).toEqual({ type: 'Percent', value: 50 });
    expect(rendered(plus.Metric.resourceCpu(plus.MetricTarget.averageUtilization(70))).resource).toMatchObject({
      name: 'cpu',
      target: { type: 'Utilization' },
    });
    expect(renderedProbe(plus.Probe.fromTcpSocket(), workload.containers[0]).tcpSocket.port.value).toBe(8080);
  });

  test('jsii names the class of a value', () => {
    const values = [plus.Probe.fromTcpSocket(), plus.Handler.fromTcpSocket(), plus.Cpu.units(1), Size.gibibytes(1), {}];
    expect(values.map(classOf)).toEqual(['Probe', 'Handler', 'Cpu', 'Size', undefined]);
  });

  test.each([plus.Deployment, plus.StatefulSet])(
    '%p writes what a subclass returns from _toKube and _toPodSpec',
    (Base: any) => {
      class Marked extends Base {
        _toPodSpec() {
          return { ...super._toPodSpec(), schedulerName: 'marked' };
        }
        _toKube() {
          return { ...super._toKube(), replicas: 7 };
        }
      }
      const made = new (Marked as any)(Testing.chart(), 'web', { containers: containers() });
      expect(ApiObject.of(made).toJson().spec).toMatchObject({
        replicas: 7,
        template: { spec: { schedulerName: 'marked' } },
      });
    },
  );
});

test("schema-filter: a generated class drops unknown fields after its patches, and ApiObject's own toJson does not", () => {
  const { object } = plain();
  expect(jsonWithAllFields(object, plus.k8s.KubeDeployment.manifest)).toEqual(object.toJson());
  object.addJsonPatch(JsonPatch.add('/spec/newField', 1));
  expect(object.toJson().spec).not.toHaveProperty('newField');
  expect(jsonWithAllFields(object, plus.k8s.KubeDeployment.manifest)).toHaveProperty('spec.newField', 1);
});

test('spread: `spread: true` is kept in a field of that name, and adds its terms again at each serialization', () => {
  const { object } = plain({ spread: true });
  const terms = () =>
    object.toJson().spec.template.spec.affinity.podAntiAffinity.requiredDuringSchedulingIgnoredDuringExecution.length;
  expect([terms(), terms()]).toEqual([2, 4]);
  expect([changesWhenRead(object), changesWhenRead(plain().object)]).toEqual([true, false]);
});

describe('stateful-set', () => {
  test('serviceName is read from the field service at synth', () => {
    const { chart, set } = plainSet();
    replaceService(set, { metadata: { name: 'members' }, ports: [{ port: 80 }] });
    expect(Testing.synth(chart)).toMatchObject([
      { metadata: { name: 'members' } },
      { spec: { serviceName: 'members' } },
    ]);
  });

  test("from line 31 on, it drops the pod's volumes, and Workload's pod spec has them", () => {
    const { chart, set } = plainSet();
    set.addVolume(plus.Volume.fromEmptyDir(chart, 'tmp', 'tmp'));
    expect(ApiObject.of(set).toJson().spec.template.spec.volumes === undefined).toBe(LINE >= 31);
    expect(podSpecWithAllVolumes(set).volumes).toMatchObject([{ name: 'tmp' }]);
  });

  (LINE >= 31 ? test : test.skip)('claim templates are in the field volumeClaimTemplates, and nowhere else', () => {
    const { set } = plainSet();
    const template = { name: 'data', storage: Size.gibibytes(1) };
    (set as any).addVolumeClaimTemplate(template);
    expect(claimTemplatesOf(set)).toEqual([template]);
    expect(specWithoutClaimTemplates(set).volumeClaimTemplates).toBeUndefined();
  });
});

describe('synthesis', () => {
  test('the root is validated first, and the app again for each chart', () => {
    const seen = [];
    written((app) => {
      for (const scope of [new Chart(app, 'a'), new Chart(app, 'b'), app]) {
        scope.node.addValidation({ validate: () => (seen.push(scope.node.id || 'app'), []) });
      }
    });
    expect(seen.join(' ')).toBe('app a b app a b app a b');
  });

  test('work is done once in each synth, however many charts there are', () => {
    const app = Testing.app();
    const compute = jest.fn(() => []);
    const validate = oncePerSynth(app, compute);
    for (const id of ['a', 'b', 'c']) new Chart(app, id).node.addValidation({ validate });
    app.synthYaml();
    app.synthYaml();
    expect(compute).toHaveBeenCalledTimes(2);
  });

  test.each(Object.values(YamlOutputType).filter((each) => typeof each === 'number'))(
    'App.prototype.synth.call(app), as jsii calls it, writes the same bytes in output type %s',
    (yamlOutputType) => {
      const build = (app: App) => {
        PlacementDefaults.enforce(app, { environment: '0o10' });
        const [shop, others, system] = ['shop', 'others', 'system'].map((id) => new Chart(app, id));
        web({ selectorLabels: { app: '0X1F' }, autoscaling: { maxReplicas: 6 } }, shop).deployment.exposeViaService();
        new HighlyAvailableStatefulSet(shop, 'store', { containers: containers(), replicas: 3, quorum: true });
        new Placement(others, 'placement', { targets: add(others, deployment('theirs')) });
        dns({}, system);
      };
      const usual = written(build, { yamlOutputType });
      expect(usual.files.join('').match(/environment: "0o10"/g)).toHaveLength(4);
      expect(written(build, { yamlOutputType }, (app) => App.prototype.synth.call(app))).toEqual(usual);
    },
  );
});

test("yaml-text: cdk8s writes 0o10 without quotes, and takes a scalar node from a map's toJSON", () => {
  expect(Yaml.stringify({ mode: '0o10' })).toBe('mode: 0o10\n');
  expect(Yaml.stringify(keepText({ mode: '0o10', '0o7': ['0X1F'] }))).toBe('mode: "0o10"\n"0o7":\n  - "0X1F"\n');
});
