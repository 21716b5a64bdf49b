import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import * as path from 'node:path';
import { dump, loadAll } from 'js-yaml';
import { applyFix } from './apply';
import { faultyRepository, inShop, repository } from './component';
import { findingsIn, reportOf } from '../check/command';
import { tool } from '../cluster';
import { CASES } from '../rules/cases';
import {
  apart,
  budget,
  container,
  daemonSet,
  deployment,
  hard,
  HOST,
  node,
  soft,
  spread,
  term,
  ZONE,
  zonedNodes,
} from '../rules/fixtures';
import { placed } from '../simulation/dumps';

const folders: string[] = [];
afterAll(() => folders.forEach((folder) => fs.rmSync(folder, { recursive: true })));

function kept<T extends { folder: string }>(made: T): T {
  folders.push(made.folder);
  return made;
}

function build(folder, kustomization: object = { components: ['fixes'] }) {
  fs.writeFileSync(path.join(folder, 'kustomization.yaml'), dump({ resources: ['app.yaml'], ...kustomization }));
  const built = path.join(folder, 'built.yaml');
  fs.writeFileSync(built, execFileSync(tool('kustomize'), ['build', folder], { stdio: 'pipe' }));
  return built;
}

const objectsIn = (file): any[] => loadAll(fs.readFileSync(file, 'utf8'));
const three = zonedNodes({ a: 1, b: 1, c: 1 });

describe('a repository with several faults', () => {
  const { folder, nodes, manifests, fixes } = kept(faultyRepository());
  const writeFixes = () => reportOf('check', manifests, '--nodes', nodes, '--write-fixes', fixes);

  test('kustomize builds the Component, and its output has no finding', () => {
    const { passed, notes } = writeFixes();
    expect(passed).toBe(false);
    expect(notes.at(-1)).toContain('It finds Deployment/default/web and Deployment/shop/web by namespace');
    const built = build(folder);
    expect(reportOf('check', built, '--nodes', nodes)).toMatchObject({ passed: true, findings: [] });

    const bystanders = (file) => objectsIn(file).filter(({ metadata }) => metadata.name === 'a-b');
    expect(bystanders(built)).toEqual(bystanders(manifests));
  });

  test('with nothing to fix, the Component still builds', () => {
    fs.copyFileSync(path.join(folder, 'built.yaml'), manifests);
    writeFixes();
    expect(fs.readdirSync(fixes)).toEqual(['kustomization.yaml']);
    expect(fs.readFileSync(build(folder), 'utf8')).toBe(fs.readFileSync(manifests, 'utf8'));
  });
});

test('the Component holds only edits that the report shows, also where they uncover another finding', () => {
  const { folder, write, fixes } = kept(repository());
  const taints = [{ key: 'dedicated', value: 'web', effect: 'NoSchedule' }];
  const nodes = zonedNodes({ a: 2, b: 2, c: 2 }, { labels: { pool: 'web' }, taints });
  const objects = [deployment(3, { nodeSelector: { pool: 'web' }, ...apart(term(ZONE)) }), budget()];
  const args = [write('app.yaml', objects), '--nodes', write('nodes.yaml', nodes), '--write-fixes', fixes];
  const { findings, notes } = reportOf('check', ...args);

  expect(findings.map(({ rule }) => rule)).toEqual(['pods-pending']);
  expect(objectsIn(build(folder))).toEqual(applyFix({ nodes, objects }, findings[0].fix).objects);
  expect(notes.at(-1)).toMatch(/this is left: zone-loss-unrecovered.*only edits that this report shows/);
});

describe("an audit's Component builds against files that lack the server's defaults", () => {
  const rollingUpdate = { maxSurge: '25%', maxUnavailable: '25%' };
  const withDefaults = (object, spec) => ({ ...object, spec: { ...object.spec, ...spec } });

  function builtFrom(nodes, live, inGit) {
    const { folder, write, fixes } = kept(repository());
    write('app.yaml', inGit);
    reportOf('audit', write('cluster.yaml', [...nodes, ...live]), '--write-fixes', fixes);
    return objectsIn(build(folder, { namespace: 'default', components: ['fixes'] }));
  }

  test('a limit of the rollout', () => {
    const web = deployment(3, { containers: [container({ cpu: 9 })], ...spread(soft(ZONE)) });
    const live = placed(withDefaults(web, { strategy: { type: 'RollingUpdate', rollingUpdate } }), ['a1', 'b1', 'c1']);
    const { spec } = builtFrom(three, live, [web]).find(({ kind }) => kind === 'Deployment');
    expect(spec).toEqual({ ...web.spec, strategy: { rollingUpdate: { maxUnavailable: 1 } } });
  });

  test('a strategy without limits', () => {
    const file = path.join(__dirname, '../clusters/one-writer-rolls/cluster.yaml');
    const live = objectsIn(file).flatMap((each) => each.items ?? each);
    const [{ spec, ...rest }] = live.filter(({ kind }) => kind === 'Deployment');
    const built = builtFrom([], live, [{ ...rest, spec: { ...spec, strategy: undefined } }]);
    expect(built.find(({ kind }) => kind === 'Deployment').spec.strategy).toEqual({ type: 'Recreate' });
  });

  test("a webhook's namespaceSelector, within a list", () => {
    const [nodes, objects] = CASES['webhook-blocks-recovery'][0];
    const isHook = ({ kind }) => kind.endsWith('WebhookConfiguration');
    const asDumped = (object) => {
      if (object.kind === 'Deployment') {
        return placed(
          object,
          nodes.slice(0, object.spec.replicas).map(({ metadata }) => metadata.name),
        );
      }
      return isHook(object)
        ? { ...object, webhooks: object.webhooks.map((each) => ({ ...each, namespaceSelector: {} })) }
        : object;
    };
    const [{ webhooks }] = builtFrom(nodes, objects.flatMap(asDumped), objects.filter(isHook));
    expect(webhooks[0].namespaceSelector.matchExpressions).toMatchObject([{ operator: 'NotIn', values: ['default'] }]);
  });

  test("a DaemonSet's limits, of which the file has one", () => {
    const agent = daemonSet({ containers: [container(undefined, { ports: [{ containerPort: 80, hostPort: 80 }] })] });
    const limits = (more) => withDefaults(agent, { updateStrategy: { rollingUpdate: { maxSurge: 1, ...more } } });
    const [{ spec }] = builtFrom(three, placed(limits({ maxUnavailable: 0 }), ['a1', 'b1', 'c1']), [limits({})]);
    expect(spec.updateStrategy.rollingUpdate).toEqual({ maxSurge: 0, maxUnavailable: 1 });
  });
});

describe('a Component for the output of a kustomization', () => {
  const cluster = [...three, node('control', { zone: 'a', taints: [{ key: 'control', effect: 'NoSchedule' }] })];
  const web = deployment(4, spread(soft(ZONE), hard(HOST)));

  function withFixes(inGit, kustomization) {
    const { folder, write, fixes } = kept(repository());
    write('app.yaml', [inGit]);
    const nodes = write('nodes.yaml', cluster);
    const report = reportOf('check', build(folder, kustomization), '--nodes', nodes, '--write-fixes', fixes);
    expect(findingsIn(report).join()).toMatch(/pods-pending.*no-budget/);
    return { folder, write, report, findingsAt: (built) => findingsIn(reportOf('check', built, '--nodes', nodes)) };
  }

  test.each([
    ['no namespace', web],
    ['another namespace', inShop(web)],
  ])('works under its namespace, where the file has %s', (_name, inGit) => {
    const { folder, findingsAt } = withFixes(inGit, { namespace: 'live' });
    expect(findingsAt(build(folder, { namespace: 'live', components: ['fixes'] }))).toEqual([]);
  });

  test('works above one that renames, as the note says', () => {
    const { folder, report, findingsAt } = withFixes(web, { namePrefix: 'live-' });
    expect(report.notes.at(-1)).toContain('namePrefix or nameSuffix, list the Component in an overlay above');
    fs.mkdirSync(path.join(folder, 'live'));
    for (const name of ['app.yaml', 'kustomization.yaml']) {
      fs.renameSync(path.join(folder, name), path.join(folder, 'live', name));
    }
    expect(findingsAt(build(folder, { resources: ['live'], components: ['fixes'] }))).toEqual([]);
  });

  test('stops the build rather than patch the wrong item of a list that has changed', () => {
    const { folder, write } = withFixes(web, {});
    write('app.yaml', [deployment(4, spread(hard(HOST), soft(ZONE)))]);
    expect(() => build(folder)).toThrow(/topologySpreadConstraints\/1\/topologyKey/);
  });
});
