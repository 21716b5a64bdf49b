import { cellsOf, DESKTOP, failZone, open, PHONE, shown, status } from './browser';
import { LONG_NAME, MARKUP, reportOf, shop, single, withText, workload } from './reports';
import { idOfRow } from '../../src/analysis/identity';
import { node } from '../manifests/fixtures';

const SHOP = shop();

describe.each([
  ['a desktop', DESKTOP],
  ['a phone', PHONE],
])('on %s', (_, viewport) => {
  test('the first screen has the verdict, the worst workload, its cause and its fix', async () => {
    const page = await open(SHOP, { viewport });
    const worst = SHOP.findings.find(({ rule, object }) => rule === 'pods-pending' && object.endsWith('/database'))!;
    const card = page.locator('.finding').first();
    expect(await page.textContent('h1')).toBe('Availability check: Failed');
    for (const text of [worst.object, worst.message, worst.remedy]) expect(await card.textContent()).toContain(text);
    const { y, height } = (await card.boundingBox())!;
    expect(y + height).toBeLessThan(viewport.height);
  });

  test('a name of 253 characters pushes no result out of view', async () => {
    const page = await open(SHOP, { viewport });
    await failZone(page, 'a');
    expect((await shown(page, '#workloads th')).join()).toContain(LONG_NAME);
    const edges = await page.locator('td').evaluateAll((cells) => cells.map((td) => td.getBoundingClientRect().right));
    expect(Math.max(...edges)).toBeLessThanOrEqual(viewport.width);
    expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(viewport.width);
  });
});

test("the table, the drawing and each zone's losses have the numbers of the JSON", async () => {
  const page = await open(SHOP);
  const rows = new Map((await cellsOf(page, '#workloads')).map(([id, running]) => [id, running]));
  expect(rows).toEqual(new Map(SHOP.workloads.map((row) => [idOfRow(row), `${row.running}/${row.replicas}`])));

  for (const { name } of SHOP.nodes!) {
    const expected = SHOP.workloads.flatMap((row) => {
      const pods = row.placement![name];
      return pods === undefined ? [] : `${pods > 1 ? `${pods} × ` : ''}${row.name}`;
    });
    expect((await shown(page, `.node:has(a:text-is("${name}")) .pod`)).sort()).toEqual(expected.sort());
  }

  const drilled = SHOP.workloads.filter(({ recovered }) => recovered !== undefined);
  expect(drilled).toHaveLength(14);
  for (const zone of ['a', 'b', 'c']) {
    await failZone(page, zone);
    const losses = await cellsOf(page, '#losses');
    let allLost = 0;
    for (const row of drilled.filter(({ survivors, running }) => survivors![zone] < running!)) {
      const [left, inTheEnd] = [row.survivors![zone], row.recovered![zone]];
      const numbers = [`${row.running! - left}`, `${left}`, `${inTheEnd - left}`, `${inTheEnd} of ${row.replicas}`];
      expect(losses).toContainEqual([idOfRow(row), ...numbers, expect.any(String)]);
      allLost += row.running! - left;
    }
    expect(await status(page)).toContain(`Without zone ${zone}: ${allLost} pods lost`);
  }
});

test('workloads that stay short come the worst first, and one that did not deploy whole is not drilled', async () => {
  const page = await open(SHOP);
  expect(await status(page)).toContain(
    'Short: StatefulSet/default/database (0 of 1), Deployment/default/batch (2 of 3).',
  );
  await failZone(page, 'a');
  expect((await cellsOf(page, '#losses')).slice(0, 4).map((cells) => [cells[0], cells[5]])).toEqual([
    ['StatefulSet/default/database', 'unknown: not drilled'],
    ['Deployment/default/batch', 'unknown: not drilled'],
    ['StatefulSet/default/cache', 'down until someone acts'],
    ['Deployment/default/admin', expect.stringMatching(/^down for 3\d\d s/)],
  ]);
});

test('a part of a name, or the keyboard, finds its row, its findings and its nodes', async () => {
  const page = await open(SHOP);
  const queue = SHOP.workloads.find(({ name }) => name === 'queue')!;
  const expectQueue = async () => {
    await page.getByText('1 of 16 workloads').waitFor();
    expect((await cellsOf(page, '#workloads')).map(([id]) => id)).toEqual([idOfRow(queue)]);
    expect(await shown(page, '.finding h3 code')).toEqual(['drain-blocked']);
    expect(await shown(page, '.node b')).toEqual(Object.keys(queue.placement!));
  };
  await page.getByLabel('Find a workload').pressSequentially('UEU');
  await expectQueue();
  await page.getByRole('button', { name: 'Show all' }).click();
  expect(await cellsOf(page, '#workloads')).toHaveLength(16);
  await page.locator('#workloads').getByRole('link', { name: 'queue' }).press('Enter');
  await expectQueue();

  await page.getByLabel('Find a workload').fill('cache');
  expect(await shown(page, '.finding .fix')).toEqual(['Suppressed by an annotation: It warms up in seconds.']);
});

test('after Back and a reload, the pickers match the numbers', async () => {
  const page = await open(SHOP);
  const state = async () => [await page.inputValue('#find'), await page.inputValue('#lose'), await status(page)];
  const expected = ['api', 'zone:b', 'Without zone b: 2 pods lost, 4 left, 0 come back; 1 workload can stay short.'];
  await page.fill('#find', 'api');
  await failZone(page, 'b');
  await page.goto('about:blank');
  await page.goBack();
  expect(await state()).toEqual(expected);
  await page.reload();
  expect(await state()).toEqual(expected);
});

test('print has the whole report, whatever is picked, and the screen is then as it was', async () => {
  const page = await open(SHOP);
  await page.fill('#find', 'api');
  await page.evaluate("addEventListener('beforeprint', () => { window.printed = document.body.innerText; })");
  await page.pdf();
  const printed = await page.evaluate<string>('window.printed');
  for (const row of SHOP.workloads) expect(printed).toContain(idOfRow(row));
  for (const { message, reason, remedy } of SHOP.findings) {
    expect(printed).toContain(message);
    expect(printed).toContain(reason ?? remedy);
  }
  expect(printed).toMatch(/\na1\n.*\nc2\n/s);
  expect(printed).toContain('web-8');
  expect(await cellsOf(page, '#workloads')).toHaveLength(1);
});

test('without the script, all but the drawing is there, in print too', async () => {
  const page = await open(SHOP, { javaScriptEnabled: false });
  await page.emulateMedia({ media: 'print' });
  expect(await page.locator('#workloads tbody tr').count()).toBe(16);
  expect(await page.innerText('#findings')).toContain('It warms up in seconds.');
});

test('--fail-on never is stated, and its pass is not green', async () => {
  const page = await open({ ...SHOP, passed: true, failOn: 'never' });
  expect(await page.textContent('#summary')).toContain('With --fail-on never, no finding fails the check.');
  expect(await page.getAttribute('header', 'class')).toBe('is-weak');
});

test('it shows what was not checked, the baseline, odds and fixes, and names stay text', async () => {
  const page = await open(withText(MARKUP));
  expect(await page.innerText('header')).toMatch(/Passed in part\n.*\nNot checked: /s);
  expect(await shown(page, '.finding .tag')).toEqual(['warning', 'new']);
  expect(await page.innerText('#findings')).toMatch(/about 1 time in 8.*Fix \(proven\).*1 fixed since the baseline/s);
  expect(await shown(page, '.added')).toEqual([`+a: ${MARKUP}`]);
  await failZone(page, MARKUP);
  await page.locator('a.pod').click();
  await page.getByText('1 of 1 workload').waitFor();
  expect(await shown(page, '.node.lost b')).toEqual([MARKUP]);
  expect(await page.locator('img').count()).toBe(0);
});

test('a report without a cluster can still be searched', async () => {
  const page = await open(reportOf([single('one'), single('two')], { clusterFile: undefined }));
  await page.fill('#find', 'tw');
  expect(await cellsOf(page, '#workloads')).toEqual([['Deployment/default/two', '1']]);
});

test('500 racks take one screen, and a few buttons', async () => {
  const nodes = Array.from({ length: 500 }, (_, index) => node(`node-${index}`, `rack-${index}`));
  const page = await open(reportOf([...workload('web', 100), ...workload('api', 100)], {}, nodes));
  expect(await page.locator('button').count()).toBeLessThan(5);
  expect((await page.locator('#cluster').boundingBox())!.height).toBeLessThan(DESKTOP.height);
  await failZone(page, 'rack-499');
  await page.locator('.zone.lost summary').click();
  await page.locator('.zone.lost .node').first().waitFor();
  expect(await shown(page, '.zone.lost .node b')).toContain('node-499');
});
