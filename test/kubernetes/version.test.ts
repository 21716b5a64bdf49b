import fc from 'fast-check';
import { parseVersion } from '../../src/kubernetes/version';

const SEEDED = { seed: 1, numRuns: 500 };

test("a distribution's suffix does not change the minor version", () => {
  const suffix = fc.constantFrom(
    '',
    '+',
    '.0',
    '.9+k3s1',
    '.2-eks-7f9249a',
    '.5-gke.1200',
    '.0-rc.1',
    '.3+rke2r1',
    '.0-alpha.1.2+abc-dirty',
  );
  fc.assert(
    fc.property(
      fc.constantFrom('', 'v', ' v'),
      fc.nat(999),
      suffix,
      (v, minor, rest) => parseVersion(`${v}1.${minor}${rest}`) === minor,
    ),
    SEEDED,
  );
});

test.each(['', '1', '1.', '2.0', '31', '1.031', '1.31.x', 'latest', '1,31', '1.31.9.1'])('%j is no version', (text) =>
  expect(parseVersion(text)).toBeUndefined(),
);

test('what is read stands in the text', () => {
  fc.assert(
    fc.property(fc.string({ unit: fc.constantFrom(...'0123.+-v'), maxLength: 6 }), (rest) => {
      const minor = parseVersion(`1.${rest}`);
      return minor === undefined || minor === parseInt(rest, 10);
    }),
    SEEDED,
  );
});
