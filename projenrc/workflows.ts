import { type cdk8s, github, JsonPatch } from 'projen';

/** Trusted publishing needs Node 22.14 and npm 11.5.1. Node 24 is the first to come with such an npm. */
const RELEASE_NODE = '24.x';

/** The runner's image has Chromium and OpenSSL. */
function endToEndJob(project: cdk8s.ConstructLibraryCdk8s): github.workflows.Job {
  return {
    runsOn: ['ubuntu-latest'],
    permissions: { contents: github.workflows.JobPermission.READ },
    timeoutMinutes: 45,
    env: { CI: 'true' },
    steps: [
      github.WorkflowSteps.checkout(),
      ...project.renderWorkflowSetup(),
      { name: 'Set up micromamba', uses: 'mamba-org/setup-micromamba@v2', with: { 'init-shell': 'none' } },
      { name: 'Install Kubernetes and the other programs', run: '.ci/install-tools' },
      { name: 'Test end to end', run: 'npm run test:e2e' },
    ],
  };
}

/** projen's workflows pack one tarball again in a later job. Ours are all packed by the build, and published as they are. */
export function adjustWorkflows(project: cdk8s.ConstructLibraryCdk8s): void {
  const build = project.github!.tryFindWorkflow('build')!;
  build.file!.patch(JsonPatch.remove('/jobs/package-js'));
  build.addJob('end-to-end', endToEndJob(project));

  const publishing = '/jobs/release_npm/steps';
  project.tryFindObjectFile('.github/workflows/release.yml')!.patch(
    JsonPatch.replace('/jobs/release/steps/2/with/node-version', RELEASE_NODE),
    JsonPatch.replace(`${publishing}/0/with/node-version`, RELEASE_NODE),
    // The six steps from the checkout to the second packing.
    JsonPatch.test(`${publishing}/3/name`, 'Checkout'),
    ...Array.from({ length: 6 }, () => JsonPatch.remove(`${publishing}/3`)),
    JsonPatch.test(`${publishing}/3/name`, 'Release'),
    // The publisher's default is the public registry, and a fork may want its own.
    JsonPatch.remove(`${publishing}/3/env/NPM_REGISTRY`),
  );
}
