// What a reader must not be misled about, and must be able to find.
import type { Page } from 'playwright-core';
import { cellsOf, failZone, open, shown, status } from './browser';
import { estate, quorum, withMetadata } from './estate';
import { NODES, reportOf, shop, single, workload, ZONE } from './reports';
import { publicReport } from '../../src/report/json';
import { deployment, file, list, node, runningPods } from '../manifests/fixtures';

const ESTATE = estate();
const tone = (page: Page) => page.getAttribute('#status', 'class');
const rowIds = async (page: Page) => (await cellsOf(page, '#workloads')).map(([id]) => id);
const rules = (page: Page) => shown(page, '.finding h3 code');
const rowOf = async (page: Page, id: string) => (await cellsOf(page, '#losses')).find(([name]) => name === id);
const podsIn = async (page: Page, nodes: string) =>
  (await shown(page, `${nodes} .pod`)).reduce((sum, text) => sum + Number(/^(\d+) ×/.exec(text)?.[1] ?? 1), 0);

async function pick(page: Page, id: string): Promise<void> {
  await page.locator(`#workloads a[href="#find=${id}"]`).click();
  await page.locator('#show-all').waitFor();
}

describe('an error that is let through', () => {
  const pending = workload('web', 3, { cpu: '64' });
  test.each([
    ['suppressed', () => ({ ignore: [{ rule: 'pods-pending', object: '*', reason: 'Later.' }] })],
    ['known', () => ({ baselineFile: file(JSON.stringify(publicReport(reportOf(pending))), 'baseline.json') })],
    ['off', () => ({ rules: { 'pods-pending': 'off' } })],
  ])('leaves no clean green when it is %s', async (excuse, options) => {
    const page = await open(reportOf(pending, options()));
    expect(await page.innerText('header')).toMatch(/Passed with exceptions\n.*Exception: .*3 of 3 pods stay Pending/s);
    expect(await page.getAttribute('header', 'class')).toBe('is-weak');
    expect(await page.innerText('#none')).toBe('None that count, with 1 error let through.');
    expect(await page.innerText('#workloads th small')).toBe(`pods-pending (${excuse})`);
  });
});

describe('failing a zone', () => {
  test('names a workload that was not drilled as unknown', async () => {
    const page = await open(reportOf([...workload('web'), ...workload('huge', 3, { cpu: '64' })]));
    expect(await shown(page, '.zone small')).toEqual(Array(3).fill('Without it, unknown for huge'));
    await failZone(page, 'a');
    expect(await status(page)).toMatch(/; unknown for huge\.$/);
    expect(await page.locator('.good:is(#cluster small, #status)').count()).toBe(0);
  });

  test('is red when it costs a quorum, and amber when a majority is left', async () => {
    const report = reportOf(quorum('etcd'), {}, NODES.slice(0, 4));
    const twoZones = await open(report);
    await failZone(twoZones, report.workloads[0].losses![0].worst);
    expect(await tone(twoZones)).toBe('bad');
    expect((await rowOf(twoZones, 'StatefulSet/default/etcd'))!.slice(2)).toEqual([
      '1',
      '0',
      '1 of 3',
      'down until someone acts',
    ]);
    const threeZones = await open(reportOf(quorum('etcd')));
    await failZone(threeZones, 'a');
    expect(await tone(threeZones)).toBe('weak');
  });

  describe('where replacements push out other pods', () => {
    const urgent = {
      apiVersion: 'scheduling.k8s.io/v1',
      kind: 'PriorityClass',
      metadata: { name: 'urgent' },
      value: 9,
    };
    const api = workload('api', 1, { cpu: '3', pod: { priorityClassName: 'urgent' } });
    const [batch] = workload('batch', 1, { cpu: '3', pod: { nodeSelector: { [ZONE]: 'b' } } });
    const clusterFile = file(
      list([
        node('a1'),
        node('b1'),
        urgent,
        api[0],
        batch,
        ...runningPods(api[0], ['a1']),
        ...runningPods(batch, ['b1']),
      ]),
    );
    test.each([
      ['of the report', [...api, batch]],
      ['of the cluster', api],
    ])('counts those %s in the headline', async (_, objects) => {
      const page = await open(reportOf(objects, { clusterFile }));
      await failZone(page, 'a');
      expect(await status(page)).toMatch(/^Without zone a: 1 pod lost, \d left, 1 comes back, 1 pod pushed out; /);
    });
  });

  test('gives one account of a fresh install: the headline, the table and the drawing agree', async () => {
    const page = await open(reportOf([single('admin'), ...workload('web')], { fresh: true }));
    for (const zone of ['a', 'b', 'c']) {
      await failZone(page, zone);
      expect(await status(page)).toBe(
        `Without zone ${zone}: 2 pods lost, 2 left, 2 come back; 1 workload can go down.`,
      );
      expect((await cellsOf(page, '#losses')).map((cells) => cells.slice(1, 3))).toEqual([
        ['1', '0'],
        ['1', '2'],
      ]);
      expect([await podsIn(page, '.zone.lost .node.lost'), await podsIn(page, '.node:not(.lost)')]).toEqual([2, 2]);
    }
  });

  test('is red in every zone whose loss may miss the time of an objective', async () => {
    const [web, budget] = workload('web');
    const annotations = { 'cdk8s-ha/must-survive': '[{"loss": "zone", "recoverWithinSeconds": 60}]' };
    const page = await open(reportOf([withMetadata(web, { annotations }), budget]));
    expect(await shown(page, '.zone small.bad')).toEqual(Array(3).fill('Without it, 1 workload can miss an objective'));
  });

  test('shows times and objectives, and judges a group as one', async () => {
    const page = await open(ESTATE);
    const { worst } = ESTATE.workloads.find(({ name }) => name === 'login')!.losses![0];
    await failZone(page, worst);
    expect((await rowOf(page, 'Deployment/shop/login'))!.at(-1)).toMatch(
      /^down for (3\d\d) s; all pods back after \1 s; objective zone missed \(keeps 0, must keep 1\)$/,
    );
    expect(await rowOf(page, 'Group/shop/ingester')).toEqual([
      expect.any(String),
      '1',
      '2',
      '0',
      '2 of 3',
      'short of pods',
    ]);
    expect(await page.innerText('#losses')).not.toContain('ingester-');
    expect(await page.innerText('#cluster')).toContain("The pod's own start comes on top.");
  });
});

describe('picking a workload', () => {
  test('shows the findings on its budget and autoscaler, and none of a namesake of another kind', async () => {
    const [web, budget]: any[] = workload('web');
    const loose = withMetadata({ ...budget, spec: { ...budget.spec, maxUnavailable: 3 } }, { name: 'loose' });
    const autoscaler = {
      apiVersion: 'autoscaling/v2beta2',
      kind: 'HorizontalPodAutoscaler',
      metadata: { name: 'outdated' },
      spec: {
        scaleTargetRef: { apiVersion: 'apps/v1', kind: 'Deployment', name: 'web' },
        minReplicas: 3,
        maxReplicas: 3,
      },
    };
    const namesake = withMetadata({ ...single('other'), kind: 'StatefulSet' }, { name: 'web' });
    const report = reportOf([web, loose, autoscaler, namesake]);
    const page = await open(report);
    await pick(page, 'Deployment/default/web');
    const objects = await page
      .locator('[data-object]:visible')
      .evaluateAll((cards) => cards.map((card) => card.dataset.object));
    expect(objects).toEqual(
      expect.arrayContaining(['PodDisruptionBudget/default/loose', 'HorizontalPodAutoscaler/default/outdated']),
    );
    expect(objects).not.toContain('StatefulSet/default/web');
    expect(await rowIds(page)).toEqual(['Deployment/default/web']);
  });

  test('under a baseline sets its known findings apart from the new', async () => {
    const bare = deployment('web', {}, { nodeSelector: { [ZONE]: 'a' } });
    const baselineFile = file(
      JSON.stringify(publicReport(reportOf([deployment('web'), single('other')]))),
      'baseline.json',
    );
    const page = await open(reportOf([bare, single('other')], { baselineFile }));
    await pick(page, 'Deployment/default/web');
    expect(await page.innerText('#findings')).toMatch(
      /^New and worse.*single-zone.*\n2 known from the baseline\n.*no-budget/s,
    );
    expect(await shown(page, '#findings > .finding .tag')).not.toContain('known');
  });

  test('shows a member with its group, and a group with its members', async () => {
    const page = await open(ESTATE);
    await pick(page, 'StatefulSet/shop/ingester-b');
    expect((await rowIds(page)).sort()).toEqual(['Group/shop/ingester', 'StatefulSet/shop/ingester-b']);
    await pick(page, 'Group/shop/ingester');
    await page.getByText('4 of 13 workloads').waitFor();
  });
});

test('a namespace, an owner, a rule and a node have counts, and can be searched for', async () => {
  const page = await open(ESTATE);
  expect(await page.innerText('#by-namespace')).toMatch(/tools 5 workloads, \d errors, \d warnings/);
  await page.locator('#by-namespace').getByRole('link', { name: 'tools' }).click();
  await page.getByText('5 of 13 workloads').waitFor();
  expect((await rowIds(page)).filter((id) => !id.includes('/tools/'))).toEqual([]);

  expect(await page.innerText('#by-rule')).toContain('single-replica 5 warnings');
  await page.fill('#find', 'single-replica');
  expect(await rules(page)).toEqual(['single-replica']);
  expect(await shown(page, '.finding li')).toHaveLength(5);
  expect(await rowIds(page)).toHaveLength(5);

  await page.fill('#find', 'a3');
  expect(await shown(page, '.node b')).toEqual(['a3']);
  expect(await page.textContent('#found')).toMatch(/, 1 of 7 nodes$/);
  expect(await rowIds(page)).toHaveLength(
    [...ESTATE.workloads, ...ESTATE.groups!].filter((row) => row.placement!.a3).length,
  );

  const owned = await open(estate({ ownerLabel: 'team' }));
  await owned.locator('#by-owner').getByRole('link', { name: 'data' }).click();
  await owned.getByText('1 of 13 workloads').waitFor();
  expect(await rowIds(owned)).toEqual(['StatefulSet/shop/orders']);
});

test('a node that is down or cordoned shows as such', async () => {
  const [a1, a2, b1, ...others] = NODES;
  const down = { ...a2, status: { ...a2.status, conditions: [{ type: 'Ready', status: 'Unknown' }] } };
  const page = await open(
    reportOf(workload('web'), {}, [a1, down, { ...b1, spec: { unschedulable: true } }, ...others]),
  );
  expect(await shown(page, '.node:has(.tag)')).toEqual(['a2down', 'b1cordoned']);
  expect(await status(page)).toContain('The cluster has 6 nodes, 1 down, 1 cordoned.');
});

/** The words that lie on more than one line. A line may end after a hyphen or a slash. */
function brokenWords(): string[] {
  const broken: string[] = [];
  const texts = document.createTreeWalker(document.querySelector('main')!, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    for (const { 0: word, index } of texts.currentNode.textContent!.matchAll(/[^\s/-]+/g)) {
      const range = document.createRange();
      range.setStart(texts.currentNode, index);
      range.setEnd(texts.currentNode, index + word.length);
      if (new Set(Array.from(range.getClientRects(), ({ top }) => Math.round(top))).size > 1) broken.push(word);
    }
  }
  return broken;
}

test.each([
  ['screen', 768],
  ['screen', 900],
  ['screen', 1001],
  ['print', 700],
] as const)('on %s at %i px, words stay whole and nothing is cut off', async (media, width) => {
  const page = await open(ESTATE, { viewport: { width, height: 800 } });
  await failZone(page, 'a');
  await page.emulateMedia({ media });
  expect(await page.evaluate(brokenWords)).toEqual([]);
  expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(width);
});

describe('the focus', () => {
  const isInSight = () => {
    const { left, top, height } = document.activeElement!.getClientRects()[0];
    return document.activeElement!.contains(document.elementFromPoint(left + 2, top + Math.min(height / 2, 8)));
  };

  test('stays in sight with Shift+Tab up the page', async () => {
    const page = await open(shop(), { viewport: { width: 1280, height: 400 } });
    await page.locator('#workloads a').last().focus();
    let steps = 0;
    while ((await page.evaluate('document.activeElement.id')) !== 'find' && steps++ < 200) {
      await page.keyboard.press('Shift+Tab');
      expect(await page.evaluate(isInSight)).toBe(true);
    }
    expect(steps).toBeGreaterThan(20);
  });

  test('is not lost when a button or a link goes away', async () => {
    const page = await open(shop());
    const focused = () => page.evaluate('document.activeElement.id || document.activeElement.tagName');
    await page.locator('a.pod').first().press('Enter');
    await page.locator('#show-all').waitFor();
    expect(await focused()).toBe('show-all');
    await page.keyboard.press('Enter');
    expect([await focused(), await page.evaluate(isInSight)]).toEqual(['find', true]);
    await page.selectOption('#lose', 'zone:a');
    await page.locator('#losses button').press('Enter');
    expect([await focused(), await page.evaluate(isInSight)]).toEqual(['TR', true]);
  });
});
