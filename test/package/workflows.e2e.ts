import { spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import * as path from 'node:path';
import { load } from 'js-yaml';
import { CHECKOUT } from './sandbox';
import { tool } from '../cluster';

test.each([
  '.github/workflows/build.yml',
  '.github/workflows/release.yml',
  'examples/gitops/pipeline/github-workflow.yml',
])('%s passes actionlint', (file) => {
  expect(spawnSync(tool('actionlint'), [file], { cwd: CHECKOUT, encoding: 'utf8' })).toMatchObject({
    status: 0,
    stdout: '',
  });
});

test('the release publishes the packed tarballs as a trusted publisher, with no token', () => {
  const text = fs.readFileSync(path.join(CHECKOUT, '.github/workflows/release.yml'), 'utf8');
  const { permissions, steps } = (load(text) as any).jobs.release_npm;
  expect(permissions['id-token']).toBe('write');
  expect(parseInt(steps[0].with['node-version'], 10)).toBeGreaterThanOrEqual(24);
  expect(steps.at(-1).env.NPM_TRUSTED_PUBLISHER).toBe('true');
  expect(steps.filter(({ run }) => /projen/.test(run))).toEqual([]);
  expect(text).not.toContain('NPM_TOKEN');
});

test('a pull request runs the end-to-end tests, after installing what they need', () => {
  const { on, jobs } = load(fs.readFileSync(path.join(CHECKOUT, '.github/workflows/build.yml'), 'utf8')) as any;
  expect(on).toHaveProperty('pull_request');
  expect(jobs['end-to-end'].steps.flatMap(({ run }) => run ?? [])).toEqual([
    'npm ci',
    '.ci/install-tools',
    'npm run test:e2e',
  ]);
});
