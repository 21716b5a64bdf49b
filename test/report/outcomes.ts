import { runCheck } from '../../src/check/run';
import { deployment, file, list, node } from '../manifests/fixtures';

export const MARKUP = '</script><img src=x onerror=alert(1)>';

export function outcomeOf(objects, nodes = [node('a1'), node('b1')], options = {}) {
  return runCheck([file(list(objects), 'my app.yaml')], { nodesFile: file(list(nodes)), ...options });
}

export const withMarkup = () => outcomeOf([deployment(MARKUP)], [node(MARKUP, MARKUP), node('b1')]);
