// The page shows one event at a time, and the needs through which it spreads.
import type { Page } from 'playwright-core';
import { cellsOf, DESKTOP, failZone, lose, open, PHONE, shown, status } from './browser';
import { estate, RACK } from './estate';
import { chainedShop, tree } from './needs';
import { NODES, reportOf, single, workload } from './reports';
import { runCheck } from '../../src/check/run';
import { shownInWords } from '../../src/report/event';
import { file, list, runningPods } from '../manifests/fixtures';

const objects: any[] = chainedShop();
const pods = objects
  .filter(({ kind }) => kind === 'Deployment')
  .flatMap((each) => runningPods(each, each.spec.replicas === 1 ? ['b1'] : ['a1', 'b2', 'c1']));
const clusterFile = file(list([...NODES, ...objects, ...pods]));
const SHOP = reportOf(objects, { clusterFile });

const boxes = (page: Page, selector = '.box') =>
  page.locator(`#graph ${selector}`).evaluateAll((all) => all.map((box) => box.dataset.id!.split('/')[2]));
const arrows = (page: Page, selector: string) =>
  page
    .locator(`#graph .arrow${selector}`)
    .evaluateAll((all) => all.map((arrow) => arrow.dataset.step!.replaceAll('Deployment/default/', '')).sort());

test.each([
  ['a desktop', DESKTOP],
  ['a phone', PHONE],
])('on %s, the error that failed the check is on the first screen, before graver warnings', async (_, viewport) => {
  const stores = ['a', 'b', 'c', 'd', 'e', 'f'].map((name) => ({ ...single(name), kind: 'StatefulSet' }));
  const [queue, budget]: any[] = workload('queue');
  const report = reportOf([...stores, queue, { ...budget, spec: { ...budget.spec, maxUnavailable: 0 } }]);
  const error = report.findings.find(({ severity }) => severity === 'error')!;
  const page = await open(report, { viewport });
  const { y, height } = (await page.getByText(error.message).boundingBox())!;
  expect(y + height).toBeLessThan(viewport.height);
  expect(await page.innerText('#failed-by')).toContain('queue');
});

test('a click on a node shows that event alone, with exact times', async () => {
  const page = await open(SHOP);
  await page.locator('.node').getByRole('link', { name: 'b1', exact: true }).click();
  const seconds = SHOP.workloads.find(({ name }) => name === 'cache')!.losses![1].outageSeconds;
  expect(await status(page)).toMatch(/^Without node b1: 1 pod lost, 12 left, 1 comes back; 3 workloads can go down/);
  expect(await shown(page, '.node.lost b')).toEqual(['b1']);
  expect((await cellsOf(page, '#losses')).sort()).toEqual([
    ['Deployment/default/cache', '1', '0', '1', '1 of 1', `down for ${seconds} s; all pods back after ${seconds} s`],
    ['Deployment/default/cart', '0', '3', '0', '3 of 3', `down for ${seconds} s: it needs cache`],
    ['Deployment/default/web', '0', '3', '0', '3 of 3', `down for ${seconds} s: it needs cart, which needs cache`],
  ]);
  await lose(page, 'node b2');
  expect(await status(page)).toBe('Without node b2: 4 pods lost, 9 left, 4 come back; all stay up and recover.');
  await lose(page, 'node a2');
  expect(await cellsOf(page, '#losses')).toEqual([]);
});

test('a rack and the spot nodes are events too, and name a workload that was not drilled', async () => {
  const page = await open(estate());
  await lose(page, `the nodes with ${RACK}=r2`);
  expect(await shown(page, '.node.lost b')).toEqual(expect.arrayContaining(['a2', 'b2', 'c2']));
  expect(await status(page)).toMatch(/unknown for huge\.$/);
  await lose(page, 'the spot nodes');
  await page.reload();
  expect(await shown(page, '.node.lost b')).toEqual(['a3']);
  expect(await cellsOf(page, '#losses')).toContainEqual([
    'Deployment/tools/worker',
    '2',
    '0',
    '0',
    '0 of 2',
    'down until someone acts',
  ]);
});

test.each(['b1', 'zone=b', 'zone=a'])('with --show %s the page opens on that event, and agrees', async (show) => {
  const report = reportOf(objects, { clusterFile, show });
  const page = await open(report);
  const onPage = (await cellsOf(page, '#losses')).map(([id, , left, , end, words]) => {
    const [recovered, replicas] = end.split(' of ');
    return `${id} (${left} of ${replicas} pods left, ${recovered} in the end): ${words}.`;
  });
  expect(onPage.length).toBeGreaterThan(2);
  expect(onPage.sort()).toEqual(shownInWords(report.event!).lines.sort());
});

test('the nodes that can go are marked in the drawing', async () => {
  const report = runCheck(undefined, { clusterFile, capacity: true, fixes: false });
  const page = await open(report);
  expect(report.capacity!.remove.length).toBeGreaterThan(0);
  expect((await shown(page, '.node:has(.tag:text-is("can go")) b')).sort()).toEqual(
    [...report.capacity!.remove].sort(),
  );
  expect(await page.innerText('#capacity')).toContain(`${report.capacity!.remove.length} of 6 nodes can go`);
});

describe('the graph', () => {
  test('goes from the entry point down, and draws calls unlike needs', async () => {
    const page = await open(SHOP);
    const top = async (name: string) => (await page.locator(`.box[data-id$="/${name}"]`).boundingBox())!.y;
    expect([(await top('web')) < (await top('cart')), (await top('cart')) < (await top('cache'))]).toEqual([
      true,
      true,
    ]);
    expect(await arrows(page, '.need')).toEqual(['cart cache', 'web cart', 'web catalog']);
    expect(await arrows(page, '.call')).toEqual(['web ads']);
    const dashes = (kind: string) =>
      page
        .locator(`.arrow.${kind}`)
        .first()
        .evaluate((arrow) => getComputedStyle(arrow).strokeDasharray);
    expect(await dashes('call')).not.toBe(await dashes('need'));
  });

  test.each(['light', 'dark'])(
    'takes its colours from the loss, and shows the way to the cause, in %s mode',
    async (colorScheme) => {
      const page = await open(SHOP, { colorScheme });
      await failZone(page, 'b');
      expect(await boxes(page, '.is-bad')).toEqual(['web', 'cart', 'cache']);
      expect(await arrows(page, '.path')).toEqual(['cart cache', 'web cart']);
      const styleOf = (selector: string) =>
        page
          .locator(selector)
          .first()
          .evaluate((each) => ({ ...getComputedStyle(each) }));
      expect((await styleOf('.box .name')).fill).toBe((await styleOf('body')).color);
      await failZone(page, 'a');
      expect([await boxes(page, '.is-bad'), await arrows(page, '.path')]).toEqual([[], []]);
    },
  );

  test('fits the paper', async () => {
    const page = await open(reportOf(tree(13)), { viewport: { width: 700, height: 900 } });
    await page.emulateMedia({ media: 'print' });
    expect(await page.locator('#graph').evaluate((each) => each.scrollWidth <= each.clientWidth)).toBe(true);
    expect(await boxes(page)).toHaveLength(13);
  });
});

test('of 120 workloads, the graph is that around the one found, and the pickers are near', async () => {
  const page = await open(reportOf(tree(120)));
  let presses = 0;
  while ((await page.evaluate('document.activeElement.id')) !== 'lose' && presses++ < 150) {
    await page.keyboard.press('Tab');
  }
  expect(presses).toBeLessThan(10);
  await page.fill('#find', 'Deployment/default/app-13');
  expect(await boxes(page)).toEqual([
    'app-0',
    'app-1',
    'app-4',
    'app-13',
    ...Array(3).fill(expect.stringMatching(/app-4[012]/)),
  ]);
  await page.locator('.box[data-id$="/app-4"]').press('Enter');
  expect(await boxes(page, '.found')).toEqual(['app-4']);

  await page.getByRole('button', { name: 'Show all' }).click();
  await page.locator('footer').scrollIntoViewIfNeeded();
  await failZone(page, 'a');
  for (const id of ['#lose', '#status']) {
    const { y } = (await page.locator(id).boundingBox())!;
    expect(y >= 0 && y < DESKTOP.height).toBe(true);
  }
});

test('the loss stays chosen after a click on a pod, and after going back', async () => {
  const page = await open(SHOP);
  await failZone(page, 'b');
  const before = await status(page);
  await page.locator('a.pod', { hasText: 'cache' }).click();
  expect(await status(page)).toBe('Without zone b: 1 pod lost, 0 left, 1 comes back; 1 workload can go down.');
  await page.goBack();
  await page.locator('#show-all').waitFor({ state: 'hidden' });
  expect([await status(page), await page.inputValue('#lose')]).toEqual([before, 'zone:b']);
});
