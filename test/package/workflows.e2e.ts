import { spawnSync } from 'node:child_process';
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
