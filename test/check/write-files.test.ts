import * as fs from 'node:fs';
import * as path from 'node:path';
import { run } from './command';
import { writeFiles } from '../../src/check/write-files';
import { deployment, file, list, node, runningPods, scratch } from '../manifests/fixtures';

const contents = (folder) =>
  Object.fromEntries(
    fs
      .readdirSync(folder, { recursive: true, encoding: 'utf8' })
      .map((name) => [name, path.join(folder, name)])
      .map(([name, full]) => [name, fs.statSync(full).isFile() ? fs.readFileSync(full, 'utf8') : 'folder']),
  );
const inFolder = (folder, files: Record<string, string | undefined>) =>
  Object.entries(files).map(([name, content]) => [path.join(folder, name), content] as const);

describe('several files', () => {
  const changes = { old: 'changed', gone: undefined, absent: undefined, 'sub/new': 'new' };

  test('are written, made and removed together, and nothing else is left', () => {
    const folder = scratch({ old: 'old', gone: 'gone' });
    writeFiles(inFolder(folder, changes));
    expect(contents(folder)).toEqual({ old: 'changed', sub: 'folder', 'sub/new': 'new' });
  });

  test.each([
    ['before any shows', 'old/under-a-file', 'ENOTDIR'],
    ['after the others show', '/dev/full', 'ENOSPC'],
  ])('stay as they were when one fails %s', (_when, bad, code) => {
    const folder = scratch({ old: 'old', gone: 'gone' });
    const target = path.resolve(folder, bad);
    expect(() => writeFiles([...inFolder(folder, changes), [target, 'x']])).toThrow(
      `${target}: cannot be written (${code})`,
    );
    expect(contents(folder)).toEqual({ old: 'old', gone: 'gone' });
  });
});

test.each([0o600, 0o666, 0o750])('a file keeps its mode %d', (mode) => {
  const report = file('old');
  fs.chmodSync(report, mode);
  writeFiles([[report, 'new']]);
  expect([fs.readFileSync(report, 'utf8'), fs.statSync(report).mode % 0o1000]).toEqual(['new', mode]);
});

test.each([{ target: 'old' }, {}])('a link stays one, and its file is written: %j', (files) => {
  const folder = scratch(files);
  fs.symlinkSync('target', path.join(folder, 'link'));
  writeFiles(inFolder(folder, { link: 'new' }));
  expect([fs.readlinkSync(path.join(folder, 'link')), contents(folder).target]).toEqual(['target', 'new']);
});

describe('--output in a folder that is read', () => {
  const web = deployment('web', {}, {}, { namespace: 'default' });
  const files = {
    'web.yaml': web,
    'sub/rest.json': JSON.stringify(list([node('a1'), node('b1'), ...runningPods(web, ['a1', 'b1'])])),
  };

  test.each([
    ['check', 'web.yaml'],
    ['check', 'sub/../sub/rest.json'],
    ['audit', 'sub/rest.json'],
  ])('%s does not overwrite %s', (verb, name) => {
    const folder = scratch(files);
    const before = contents(folder);
    expect(run([verb, folder, '--output', `json=${folder}/${name}`])).toMatchObject({
      code: 2,
      err: expect.stringContaining('would overwrite an input'),
    });
    expect(contents(folder)).toEqual(before);
  });

  test('does not overwrite a file that the folder links to', () => {
    const [folder, elsewhere] = [scratch(files), file(deployment('api'))];
    fs.symlinkSync(elsewhere, path.join(folder, 'api.yaml'));
    expect(run(['check', folder, '--output', `text=${elsewhere}`]).err).toContain('would overwrite an input');
  });

  test.each(['json', 'sarif'])('replaces an earlier %s report', (format) => {
    const folder = scratch(files);
    const audit = () => run(['audit', folder, '--require-complete', '--output', `${format}=${folder}/report.json`]);
    expect([audit().code, audit().code]).toEqual([0, 0]);
  });
});

test('one report that cannot be written leaves the others as they were', () => {
  const earlier = file('earlier');
  const { code } = run(['check', file(deployment()), '--output', `json=${earlier}`, '--output', `html=${scratch()}`]);
  expect([code, fs.readFileSync(earlier, 'utf8')]).toEqual([2, 'earlier']);
});
