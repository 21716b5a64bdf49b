// Seeded changes to a small repository. Each has names and a node label of its own, so that many can share a plane.
import {
  app,
  budget,
  container,
  daemonSet,
  deployment,
  hard,
  HOST,
  node,
  statefulSet,
  ZONE,
} from '../../rules/fixtures';
import { Dice } from '../differential/generate';
import { claim, storageClass } from '../harness/storage';
import { job, mounting, namespace, priorityClass, quota } from '../whole/objects';

const FENCE = 'example.org/cluster';
const ENFORCE = 'pod-security.kubernetes.io/enforce';

export interface ChangeCase {
  /** What was done to the base, in words. */
  readonly title: string;
  readonly nodes: any[];

  /** Another team's objects, which are in neither side's manifests. */
  readonly others: any[];
  readonly base: any[];
  readonly manifests: any[];

  /** The base has a budget that lets no pod go. */
  readonly blocksDrain: boolean;
}

/** The objects of the manifests by their roles. A change edits them in place, or adds and deletes some. */
type Repository = Record<string, any>;

interface Setting {
  readonly dice: Dice;
  readonly prefix: string;

  /** Puts an object in the repository's own namespace, or in the other team's. */
  readonly own: (object) => any;
  readonly theirs: (object) => any;
}

interface Edit {
  /** The roles that the base must have, besides those that it always has. */
  readonly needs?: readonly string[];
  readonly apply: (repository: Repository, setting: Setting) => unknown;
}

const podOf = (workload) => workload.spec.template.spec;
const requestsOf = (workload) => podOf(workload).containers[0].resources.requests;
const service = (name: string) => ({
  apiVersion: 'v1',
  kind: 'Service',
  metadata: { name },
  spec: { selector: { app: name }, ports: [{ port: 80 }] },
});
const limitRange = (limit: object) => ({
  apiVersion: 'v1',
  kind: 'LimitRange',
  metadata: { name: 'limits' },
  spec: { limits: [{ type: 'Container', ...limit }] },
});

function drop(repository: Repository, ...roles: string[]) {
  for (const role of roles) delete repository[role];
}

function addToSelector({ spec }) {
  spec.selector.matchLabels.track = 'stable';
  spec.template.metadata.labels.track = 'stable';
}

/** Whether one does harm is for the control plane to say. Many do with some numbers, and not with others. */
const EDITS: Record<string, Edit> = {
  'a new image': { apply: ({ web }) => (podOf(web).containers[0].image = 'example.org/app:2') },
  'another count': { apply: ({ web }, { dice }) => (web.spec.replicas = dice.pick([0, 0, 2, 3, 4])) },
  'other requests': { apply: ({ web }, { dice }) => (requestsOf(web).cpu = dice.pick(['150m', '900m', '2500m', '5'])) },
  'a pin to a zone': { apply: ({ web }, { dice }) => (podOf(web).nodeSelector[ZONE] = dice.pick(['a', 'b', 'x'])) },
  'a workload removed': { apply: (repository) => drop(repository, 'web', 'webBudget') },
  'a workload removed with its Service': { apply: (repository) => drop(repository, 'web', 'webBudget', 'webService') },
  'a budget removed': { apply: (repository) => drop(repository, 'webBudget') },
  'a budget renamed': { apply: ({ webBudget }) => (webBudget.metadata.name = 'web-budget') },
  'a workload renamed': { apply: ({ web }) => (web.metadata.name = 'storefront') },
  'a workload renamed and relabelled': {
    apply({ web, webBudget, webService }, { dice }) {
      const labels = { app: 'storefront' };
      web.metadata.name = 'storefront';
      web.spec.template.metadata.labels = labels;
      const selectors = [
        web.spec.selector,
        webBudget.spec.selector,
        podOf(web).topologySpreadConstraints[0].labelSelector,
      ];
      for (const selector of selectors) selector.matchLabels = labels;
      if (dice.chance(0.5)) webService.spec.selector = labels;
    },
  },
  "a Service's selector": {
    apply({ web, webService }, { dice }) {
      webService.spec.selector.tier = 'front';
      if (dice.chance(0.5)) web.spec.template.metadata.labels.tier = 'front';
    },
  },
  'a second budget': {
    apply: (repository, { own }) => (repository.second = own(budget({ minAvailable: 1 }, 'second'))),
  },
  "a Deployment's selector": { apply: ({ web }) => addToSelector(web) },
  "a DaemonSet's selector": { needs: ['agent'], apply: ({ agent }) => addToSelector(agent) },
  "a DaemonSet's nodes": {
    needs: ['agent'],
    apply: ({ agent }, { dice }) => (podOf(agent).nodeSelector['kubernetes.io/os'] = dice.pick(['linux', 'linx'])),
  },
  "a StatefulSet's fixed field": {
    needs: ['store'],
    apply: ({ store: { spec } }, { dice }) =>
      dice.pick<() => unknown>([
        () => (spec.serviceName = 'peers'),
        () => (spec.podManagementPolicy = 'Parallel'),
        () => (spec.volumeClaimTemplates[0].spec.resources.requests.storage = '2Gi'),
        () => (spec.volumeClaimTemplates[0].metadata.labels = { chart: 'store-2' }),
        () => addToSelector({ spec }),
      ])(),
  },
  "a StatefulSet's defaults spelt out": {
    needs: ['store'],
    apply({ store: { spec } }) {
      spec.podManagementPolicy = 'OrderedReady';
      spec.volumeClaimTemplates[0].spec.volumeMode = 'Filesystem';
      spec.volumeClaimTemplates[0].spec.resources.requests.storage = '1024Mi';
    },
  },
  "a Job's image": {
    needs: ['migrate'],
    apply({ migrate }, { dice }) {
      podOf(migrate).containers[0].image = 'example.org/app:2';
      if (dice.chance(0.4)) migrate.metadata.name = 'migrate-2';
    },
  },
  "a workload's claim": {
    needs: ['ledger', 'ledgerClaim'],
    apply({ ledger, ledgerClaim }, { dice }) {
      podOf(ledger).volumes[0].persistentVolumeClaim.claimName = 'books';
      if (dice.chance(0.4)) ledgerClaim.metadata.name = 'books';
    },
  },
  'a quota for the other team': {
    apply: (repository, { dice, theirs }) => (repository.quota = theirs(quota({ pods: dice.pick([1, 2, 3, 9]) }))),
  },
  'a quota of its own': {
    apply: (repository, { dice, own }) =>
      (repository.quota = own(quota({ 'requests.cpu': dice.pick(['100m', '200m', '300m', '20']) }))),
  },
  'a LimitRange for the other team': {
    apply: (repository, { dice, theirs }) =>
      (repository.limits = theirs(limitRange({ max: { cpu: dice.pick(['50m', '2']) } }))),
  },
  'a Pod Security label for the other team': {
    apply: ({ team }, { dice }) => (team.metadata.labels = { [ENFORCE]: dice.pick(['baseline', 'restricted']) }),
  },
  "a budget on the other team's pods": {
    apply: (repository, { dice, theirs }) =>
      (repository.guard = theirs(budget({ selector: app('db'), minAvailable: dice.between(1, 3) }, 'guard'))),
  },
  'a PriorityClass': {
    apply: (repository, { dice, prefix }) =>
      dice.pick<() => unknown>([
        () => drop(repository, 'priority'),
        () => (repository.priority.value = 2000),
        () => (repository.priority.metadata.name = `${prefix}-high`),
        () => (repository.priority.description = 'For databases.'),
      ])(),
  },
};

function workloadsOf({ dice, prefix, own, theirs }: Setting) {
  const pod = (name: string, more = {}) => ({
    containers: [container({ cpu: '100m' })],
    nodeSelector: { [FENCE]: prefix },
    topologySpreadConstraints: [
      hard(HOST, { labelSelector: app(name), matchLabelKeys: ['pod-template-hash'], nodeTaintsPolicy: 'Honor' }),
    ],
    ...more,
  });
  const unspread = { topologySpreadConstraints: undefined };
  const { metadata, spec } = claim('data', prefix);
  return {
    db: theirs(deployment(dice.between(2, 3), pod('db', { priorityClassName: prefix }), { name: 'db' })),
    web: own(deployment(dice.between(2, 3), pod('web'))),
    optional: {
      agent: own(daemonSet(pod('agent', unspread))),
      store: own(statefulSet(1, pod('store', unspread), { name: 'store', volumeClaimTemplates: [{ metadata, spec }] })),
      migrate: own(job('migrate', pod('migrate', unspread))),
      ledgerClaim: own(claim('ledger', prefix)),
      ledger: own(
        deployment(1, pod('ledger', { ...unspread, ...mounting('ledger') }), {
          name: 'ledger',
          strategy: { type: 'Recreate' },
        }),
      ),
      oversized: own(
        deployment(1, pod('batch', { ...unspread, containers: [container({ cpu: '64' })] }), { name: 'batch' }),
      ),
    },
  };
}

const copyOf = (value) => JSON.parse(JSON.stringify(value));

/** The seeds take the sorts of change in turn. A third of the bases have a fault already. */
export function generateChange(seed: number): ChangeCase {
  const dice = new Dice(seed);
  const prefix = `p${seed}`;
  const into = (name: string) => (object) => ({ ...object, metadata: { ...object.metadata, namespace: name } });
  const setting = { dice, prefix, own: into(`${prefix}-shop`), theirs: into(`${prefix}-team`) };
  const titles = Object.keys(EDITS);
  const title = titles[seed % titles.length];
  const { needs = [], apply } = EDITS[title];

  const { db, web, optional } = workloadsOf(setting);
  const fault = dice.pick(['budget', 'oversized', ...Array(4).fill(undefined)]);
  const roles = Object.keys(optional).filter((role) => needs.includes(role) || role === fault);
  const base: Repository = copyOf({
    shop: namespace(`${prefix}-shop`),
    team: namespace(`${prefix}-team`),
    priority: priorityClass(prefix, 1000),
    disks: storageClass(prefix),
    webService: setting.own(service('web')),
    webBudget: setting.own(budget(fault === 'budget' ? { maxUnavailable: 0 } : { maxUnavailable: 1 })),
    web,
    ...Object.fromEntries(roles.map((role) => [role, optional[role]])),
  });
  const manifests = copyOf(base);
  apply(manifests, setting);

  const names = ['a1', 'a2', 'b1', 'c1'].filter((name) => name !== 'a2' || dice.chance(0.5));
  const cpu = dice.pick(['2', '4']);
  return {
    title,
    nodes: names.map((name) => node(`${prefix}-${name}`, { zone: name[0], cpu, labels: { [FENCE]: prefix } })),
    others: [db, setting.theirs(service('db'))],
    base: Object.values(base),
    manifests: Object.values(manifests),
    blocksDrain: fault === 'budget',
  };
}
