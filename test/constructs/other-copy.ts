/** A second installed copy of the constructs. As with peer dependencies, it shares cdk8s with the first. */
export function otherCopy() {
  const peers = ['cdk8s', 'constructs'].map((name) => [name, jest.requireActual(name)] as const);
  let copy;
  jest.isolateModules(() => {
    for (const [name, shared] of peers) jest.doMock(name, () => shared);
    copy = jest.requireActual('../../src/constructs');
  });
  return copy;
}
