import { execSync } from 'node:child_process';
import { pathToFileURL } from 'node:url';
import { type Browser, chromium } from 'playwright-core';
import { MARKUP, outcomeOf, withMarkup } from './outcomes';
import { formatHtml } from '../../src/report/html';
import { deployment, file, node } from '../manifests/fixtures';

let browser: Browser;
beforeAll(async () => {
  browser = await chromium.launch({ executablePath: execSync('command -v chromium', { encoding: 'utf8' }).trim() });
});
afterAll(() => browser.close());

async function open(outcome) {
  const page = await browser.newPage();
  const problems: string[] = [];
  page.on('pageerror', (error) => problems.push(error.message));
  page.on('console', (message) => problems.push(message.text()));
  await page.goto(pathToFileURL(file(formatHtml(outcome), 'report.html')).href);
  return { page, problems };
}

test('failing a zone shows what is lost, what comes back and what stays short', async () => {
  const pinned = deployment('pinned', {}, { nodeSelector: { 'topology.kubernetes.io/zone': 'a' } });
  const { page, problems } = await open(outcomeOf([deployment(), pinned]));
  expect(await page.textContent('#status')).toBe('With every zone up, 4 of 4 pods run.');
  await page.getByRole('button', { name: 'Fail a' }).click();
  expect(await page.textContent('#status')).toBe('After the loss of a, 2 of 4 pods run. Short: default/pinned (0/2).');
  expect([await page.locator('.lost .pod').count(), await page.locator('.pod.moved').count()]).toEqual([3, 1]);
  await page.selectOption('#workload', { index: 1 });
  expect(await page.textContent('#status')).toBe('After the loss of a, 2 of 2 pods run.');
  expect(problems).toEqual([]);
});

test('names stay text', async () => {
  const { page, problems } = await open(withMarkup());
  expect(await page.locator('.node').first().textContent()).toBe(MARKUP);
  expect([await page.locator('img').count(), problems]).toEqual([0, []]);
});

test('500 nodes fit on one screen', async () => {
  const nodes = Array.from({ length: 500 }, (_, index) => node(`n${index}`, 'abc'[index % 3]));
  const { page } = await open(outcomeOf([deployment('web', { replicas: 100 })], nodes));
  expect(await page.locator('.node').count()).toBe(500);
  expect((await page.locator('#zones').boundingBox())?.height).toBeLessThan(600);
});
