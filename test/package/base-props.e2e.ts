import * as path from 'node:path';
import * as ts from 'typescript';
import { CHECKOUT } from './sandbox';

/** The module of cdk8s-plus that declares each struct. */
const STRUCTS = {
  AbstractPodProps: 'pod',
  PodSecurityContextProps: 'pod',
  WorkloadProps: 'workload',
  DeploymentProps: 'deployment',
  StatefulSetProps: 'stateful-set',
  ContainerProps: 'container',
  PersistentVolumeClaimProps: 'pvc',
};

/** The compiler's errors in the constructs, were cdk8s-plus to have these declarations too. */
function errorsWith(declarations: string): string {
  const extra = path.join(CHECKOUT, 'src/newer-cdk8s-plus.ts');
  const { config } = ts.readConfigFile(path.join(CHECKOUT, 'tsconfig.json'), ts.sys.readFile);
  const { options } = ts.parseJsonConfigFileContent(config, ts.sys, CHECKOUT);
  const host = ts.createCompilerHost(options);
  const { readFile } = host;
  host.readFile = (file) => (file === extra ? `export {};\n${declarations}` : readFile(file));
  const roots = [extra, path.join(CHECKOUT, 'src/constructs/index.ts')];
  const program = ts.createProgram(roots, { ...options, noErrorTruncation: true }, host);
  return ts.formatDiagnostics(program.getSemanticDiagnostics(), host);
}

test('a new prop in any struct of cdk8s-plus fails our build, by name', () => {
  const declarations = Object.entries(STRUCTS).map(
    ([struct, file]) =>
      `declare module 'cdk8s-plus-28/lib/${file}' { interface ${struct} { readonly newIn${struct}?: string } }`,
  );
  const missing = errorsWith(declarations.join('\n'))
    .match(/Property '\w+' is missing|missing the following .*: .*$/gm)
    .join();
  expect(Object.keys(STRUCTS).filter((struct) => !missing.includes(`newIn${struct}`))).toEqual([]);
});
