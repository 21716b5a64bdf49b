// What needs no browser. The rest is in html.e2e.ts.
import { MARKUP, reportOf, withText, workload } from './reports';
import { formatHtml } from '../../src/report/html';
import { node } from '../manifests/fixtures';

test('the page holds names as text and refers to nothing outside', () => {
  const page = formatHtml(withText(MARKUP));
  expect(page).toContain('&#60;img');
  expect(page).not.toMatch(/<img|<link|href="[^#]|url\(/);
  expect(page.match(/<\/script>/g)).toHaveLength(2);
});

test('with 500 racks and 40 workloads it is under 100 kB', () => {
  const nodes = Array.from({ length: 500 }, (_, index) => node(`node-${index}`, `rack-${index}`));
  const objects = Array.from({ length: 40 }, (_, index) => workload(`app-${index}`, 10)).flat();
  expect(formatHtml(reportOf(objects, {}, nodes)).length).toBeLessThan(100_000);
});
