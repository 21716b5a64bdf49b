import { spawn } from 'node:child_process';
import { devTool, Folder } from './sandbox';
import { freePorts, until } from '../cluster';

/** Verdaccio on loopback, with no uplink. `flags` point npm at it. */
export async function startRegistry(folder: Folder) {
  const [port] = await freePorts(1);
  const url = `http://127.0.0.1:${port}/`;
  const packages = { '**': { access: '$all', publish: '$all' } };
  folder.write({
    'config.yaml': { storage: folder.at('storage'), max_body_size: '100mb', packages, log: { level: 'error' } },
  });
  const server = spawn(devTool('verdaccio'), ['--config', folder.at('config.yaml'), '--listen', url], {
    stdio: 'ignore',
  });
  await until(
    'the registry',
    () =>
      fetch(`${url}-/ping`).then(
        ({ ok }) => ok,
        () => false,
      ),
    { everyMs: 200 },
  );
  const flags = [
    '--offline=false',
    `--registry=${url}`,
    `--${url.replace('http:', '')}:_authToken=anyone`,
    `--cache=${folder.at('cache')}`,
  ];
  return { url, flags, stop: () => server.kill('SIGKILL') };
}
