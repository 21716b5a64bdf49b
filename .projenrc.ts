import { cdk8s, javascript, JsonFile } from 'projen';

const project = new cdk8s.ConstructLibraryCdk8s({
  name: 'cdk8s-ha',
  description: 'cdk8s constructs for Kubernetes workloads that stay up, and an offline check of what a cluster will do with them',
  keywords: ['cdk8s', 'kubernetes', 'high-availability', 'topology-spread', 'coredns'],
  // Placeholders under a reserved domain. docs/releasing.md says what to set before a first release.
  author: 'The cdk8s-ha authors',
  authorAddress: 'https://example.invalid/cdk8s-ha',
  authorOrganization: true,
  repositoryUrl: 'https://example.invalid/cdk8s-ha.git',
  license: 'Apache-2.0',
  copyrightPeriod: '2026',
  defaultReleaseBranch: 'main',
  projenrcTs: true,
  packageManager: javascript.NodePackageManager.NPM,

  // The newest releases that run on Node 20 and with ts-jest.
  minNodeVersion: '20.19.0',
  projenVersion: '0.104.9',
  jsiiVersion: '~6.0.0',
  typescriptVersion: '~6.0.0',
  cdk8sVersion: '2.70.106',
  constructsVersion: '10.5.0',
  peerDeps: ['cdk8s-plus-28@^2.5.6'],
  bundledDeps: ['commander@^14', 'js-yaml@^4', 'picocolors@^1', 'cli-progress@^3'],
  devDeps: ['@types/js-yaml@^4', '@types/cli-progress@^3', 'fast-check@^4', 'playwright-core', 'tsx', 'cdk8s-cli'],
  bin: { 'cdk8s-ha': 'lib/check/cli.js' },

  sampleCode: false,
  depsUpgrade: false,
  pullRequestTemplate: false,
  githubOptions: { mergify: false, pullRequestLint: false },
  gitignore: ['.tools/'],
  eslintOptions: { dirs: ['src'], devdirs: ['test', 'examples', 'bench'], fileExtensions: ['.ts'] },
  jestOptions: {
    updateSnapshot: javascript.UpdateSnapshot.NEVER,
    junitReporting: false,
    jestConfig: { collectCoverage: false, moduleNameMapper: { '^cdk8s-ha$': '<rootDir>/src' } },
  },
});
project.addDevDeps('jsii-rosetta@6.0.17');
project.npmrc.addConfig('omit-lockfile-registry-resolved', 'true');
project.tasks.addEnvironment('JSII_SILENCE_WARNING_END_OF_LIFE_NODE_VERSION', '20');

// Examples and benchmarks import the package by its name, as users do.
project.package.addField('exports', {
  '.': { types: './lib/index.d.ts', default: './lib/index.js' },
  './package.json': './package.json',
  './.jsii': './.jsii',
});
const sourceByName = { 'cdk8s-ha': ['../src/index.ts'] };
project.tsconfigDev.file.addOverride('compilerOptions.paths', sourceByName);
for (const folder of ['examples', 'bench']) {
  new JsonFile(project, `${folder}/tsconfig.json`, { obj: { extends: '../test/tsconfig.json', include: ['**/*.ts'] } });
}
project.eslint?.addOverride({ files: ['test/**', 'examples/**', 'bench/**'], rules: { 'import/no-unresolved': ['error', { ignore: ['^cdk8s-ha$'] }] } });

// The name of a test file says what it needs: `*.test.ts` only Node, `*.e2e.ts` also the programs of `npm run tools`.
project.addTask('test:e2e', {
  description: 'Run the tests that need a control plane, CoreDNS, helm or a browser',
  exec: 'jest --ci --runInBand --testTimeout=300000 --testMatch "**/test/**/*.e2e.ts" --',
  receiveArgs: true,
});

project.synth();
