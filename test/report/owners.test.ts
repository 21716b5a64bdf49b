import { estate } from './estate';
import { reportOf, single } from './reports';
import { AvailabilityCheck } from '../../src';
import { formatMarkdown } from '../../src/report/markdown';
import { formatSarif } from '../../src/report/sarif';
import { formatText } from '../../src/report/text';

const OWNED = estate({ ownerLabel: 'team' });
const tableAt = (text: string, heading: string) =>
  new RegExp(`^${heading} .*?\n\n`, 'ms')
    .exec(text)![0]
    .trim()
    .split('\n')
    .slice(1)
    .map((line) => line.split(/ {2,}/));

test("an owner comes from the object's label, or else its namespace's", () => {
  const owners = (name: string) => [
    OWNED.workloads.find((row) => row.name === name)!.owner,
    OWNED.findings.find(({ object }) => object.endsWith(`/${name}`))!.owner,
  ];
  expect(['orders', 'cart', 'load'].map(owners)).toEqual([
    ['data', 'data'],
    ['sales', 'sales'],
    [undefined, undefined],
  ]);
  expect(OWNED.groups).toMatchObject([{ owner: 'sales' }]);
});

test('reports count and group by owner', () => {
  const text = formatText(OWNED);
  expect(tableAt(text, 'OWNER').map(([name, workloads, , , worst]) => [name, workloads, worst])).toEqual([
    ['(no owner)', '5', 'down now'],
    ['sales', '6', 'objective missed'],
    ['data', '1', 'down until someone acts'],
  ]);
  expect(text).toMatch(/^== data: 0 errors, 1 warning\n\n.* single-replica StatefulSet\/shop\/orders\n/m);
  expect(formatMarkdown(OWNED)).toContain('| `data` | 1 | 0 | 1 | down until someone acts |');
  expect(JSON.parse(formatSarif(OWNED)).runs[0].properties.counts).toContainEqual({
    owner: 'data',
    workloads: 1,
    errors: 0,
    warnings: 1,
  });
});

test('without the option they count by namespace', () => {
  expect(tableAt(formatText(estate()), 'NAMESPACE').map((cells) => cells.slice(0, 2))).toEqual([
    ['tools', '5'],
    ['shop', '7'],
  ]);
});

test('a label that nothing has gets a note, and what is no key an error', () => {
  expect(reportOf([single('a')], { ownerLabel: 'taem' }).notes.join()).toContain('has the label taem');
  expect(() => new AvailabilityCheck({ ownerLabel: 'team=a' })).toThrow(/ownerLabel must be a label's key.*"team=a"/);
});
