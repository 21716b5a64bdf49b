import * as fs from 'node:fs';
import * as net from 'node:net';
import * as path from 'node:path';

export const LATEST = '1.34';

/** The path of a program that `.ci/install-tools` put in `$CDK8S_HA_TOOLS/<version>/bin`. */
export function tool(name: string, version = LATEST): string {
  const folder = process.env.CDK8S_HA_TOOLS ?? path.join(__dirname, '../../../.tools');
  const file = path.resolve(folder, version, 'bin', name);
  if (!fs.existsSync(file)) {
    throw new Error(`${file} is missing. Run .ci/install-tools, or set CDK8S_HA_TOOLS to the folder that it filled.`);
  }
  return file;
}

/** Distinct loopback ports that were free a moment ago. */
export async function freePorts(count: number): Promise<number[]> {
  const servers = await Promise.all(
    Array.from(
      { length: count },
      () =>
        new Promise<net.Server>((resolve) => {
          const server = net.createServer().listen(0, '127.0.0.1', () => resolve(server));
        }),
    ),
  );
  const ports = servers.map((server) => (server.address() as net.AddressInfo).port);
  await Promise.all(servers.map((server) => new Promise((resolve) => server.close(resolve))));
  return ports;
}

export const sleep = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms));

/** Polls until `probe` gives a truthy value, and returns it. */
export async function until<T>(what: string, probe: () => T | Promise<T>, { timeoutMs = 120_000, everyMs = 25 } = {}) {
  for (const deadline = Date.now() + timeoutMs; Date.now() < deadline; await sleep(everyMs)) {
    const value = await probe();
    if (value) return value;
  }
  throw new Error(`Timed out waiting for ${what}`);
}
