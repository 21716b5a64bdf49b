import { Chart, YamlOutputType } from 'cdk8s';
import { Service } from 'cdk8s-plus-28';
import { output, web, written } from './synth';

const NUMBER_LIKE = ['0o10', '0O7', '0X1F', '0x1f', '0B1', '1e3', '1_e3', '1_000', '0_o7', '010', '1.0', 'yes', 'null'];

test.each(NUMBER_LIKE)('%s is written in quotes, as a value and as a key', (text) => {
  const {
    files: [yaml],
    error,
  } = written((app) => {
    const { chart, deployment } = web(
      { environment: text, nodeSelector: { [text]: 'x' }, selectorLabels: { app: text } },
      new Chart(app, 'shop'),
    );
    new Service(chart, 'service', { selector: deployment, ports: [{ port: 80 }] });
  });
  expect(error).toBeUndefined();
  expect(yaml).toContain(`environment: "${text}"`);
  expect(yaml).toMatch(new RegExp(`^ +"${text}": x$`, 'm'));
  expect(new Set(yaml.match(/ app: .*/g))).toEqual(new Set([` app: "${text}"`]));
});

test.each([
  YamlOutputType.FILE_PER_APP,
  YamlOutputType.FILE_PER_RESOURCE,
  YamlOutputType.FOLDER_PER_CHART_FILE_PER_RESOURCE,
])('output type %s quotes too, and has no aliases', (yamlOutputType) => {
  const { files } = written((app) => web({ metadata: { name: '0o10' } }, new Chart(app, 'shop')), { yamlOutputType });
  expect(files.join('').match(/name: "0o10"/g)).toHaveLength(2);
  expect(files.join('')).not.toMatch(/[&*]a\d/);
});

test('outside a synth to YAML the value is a plain string', () => {
  expect(output(web({ nodeSelector: { mode: '0o10' } }).chart).pod.nodeSelector).toStrictEqual({ mode: '0o10' });
});
