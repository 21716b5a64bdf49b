import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import * as path from 'node:path';
import { loadAll } from 'js-yaml';
import { faultyRepository } from './component';
import { reportOf } from '../check/command';
import { tool } from '../cluster';

const { folder, nodes, manifests, fixes } = faultyRepository();
afterAll(() => fs.rmSync(folder, { recursive: true }));

function build() {
  fs.writeFileSync(path.join(folder, 'kustomization.yaml'), 'resources: [app.yaml]\ncomponents: [fixes]\n');
  const built = path.join(folder, 'built.yaml');
  fs.writeFileSync(built, execFileSync(tool('kustomize'), ['build', folder]));
  return built;
}

test('kustomize builds the Component, and its output has no finding', () => {
  expect(reportOf('check', manifests, '--nodes', nodes, '--write-fixes', fixes).passed).toBe(false);
  const built = build();
  expect(reportOf('check', built, '--nodes', nodes)).toMatchObject({ passed: true, findings: [] });

  const bystanders = (file) => loadAll(fs.readFileSync(file, 'utf8')).filter(({ metadata }) => metadata.name === 'a-b');
  expect(bystanders(built)).toEqual(bystanders(manifests));
});

test('with nothing to fix, the Component still builds', () => {
  fs.copyFileSync(path.join(folder, 'built.yaml'), manifests);
  reportOf('check', manifests, '--nodes', nodes, '--write-fixes', fixes);
  expect(fs.readdirSync(fixes)).toEqual(['kustomization.yaml']);
  expect(fs.readFileSync(build(), 'utf8')).toBe(fs.readFileSync(manifests, 'utf8'));
});
