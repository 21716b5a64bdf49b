import { spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import * as path from 'node:path';
import { CHECKOUT, devTool, Folder } from '../package/sandbox';

test('jsii-diff fails on a prop that the baseline has and the package lacks', () => {
  const baseline = JSON.parse(fs.readFileSync(path.join(__dirname, '.api/.jsii'), 'utf8'));
  const { properties } = baseline.types['cdk8s-ha.PlacementOptions'];
  properties.push({ ...properties[0], name: 'removedSince' });
  const scratch = Folder.scratch().write({
    '.jsii': baseline,
    'package.json': fs.readFileSync(path.join(__dirname, '.api/package.json'), 'utf8'),
  });
  fs.symlinkSync(path.join(CHECKOUT, 'node_modules'), scratch.at('node_modules'));
  try {
    const { status, stderr } = spawnSync(devTool('jsii-diff'), [scratch.dir, CHECKOUT, '--error-on', 'all'], {
      encoding: 'utf8',
    });
    expect({ status, stderr }).toEqual({ status: 1, stderr: expect.stringContaining('removedSince') });
  } finally {
    fs.rmSync(scratch.dir, { recursive: true });
  }
});
