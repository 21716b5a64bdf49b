import * as https from 'node:https';
import * as readline from 'node:readline';
import { isMapping } from '../../../src/support/values';

const CLUSTER_SCOPED = new Set([
  'Node',
  'Namespace',
  'ClusterRole',
  'ClusterRoleBinding',
  'PriorityClass',
  'RuntimeClass',
  'StorageClass',
  'PersistentVolume',
  'CustomResourceDefinition',
  'IngressClass',
  'VolumeAttachment',
  'MutatingAdmissionPolicy',
  'MutatingAdmissionPolicyBinding',
]);

export const isNamespaced = (object) => !CLUSTER_SCOPED.has(object.kind);

export function collectionUrl(object): string {
  const { apiVersion, kind, metadata } = object;
  const plural = `${kind
    .toLowerCase()
    .replace(/s$/, 'se')
    .replace(/([^aeiou])y$/, '$1ie')}s`;
  const scope = isNamespaced(object) ? `/namespaces/${metadata.namespace ?? 'default'}` : '';
  return `/${apiVersion === 'v1' ? 'api' : 'apis'}/${apiVersion}${scope}/${plural}`;
}

export const objectUrl = (object) => `${collectionUrl(object)}/${object.metadata.name}`;

/** A client of the API server on loopback. */
export class Api {
  /** It drops an idle connection before the server does, which could otherwise cut off a request. */
  private readonly agent = new https.Agent({ keepAlive: true, timeout: 30_000, rejectUnauthorized: false });
  private closed = false;

  constructor(
    readonly port: number,
    private readonly token: string,
  ) {}

  /** A PATCH is a JSON merge patch. */
  async request(method: string, url: string, body?): Promise<{ code: number; body: any }> {
    const response = await this.open(method, url, body);
    const chunks = [];
    for await (const chunk of response) chunks.push(chunk);
    const text = Buffer.concat(chunks).toString();
    return {
      code: response.statusCode,
      body: response.headers['content-type']?.includes('json') ? JSON.parse(text) : text,
    };
  }

  /** The body of a request that must succeed. */
  async must(method: string, url: string, body?) {
    const reply = await this.request(method, url, body);
    if (reply.code >= 300) throw new Error(`${method} ${url}: ${reply.body.message ?? reply.body}`);
    return reply.body;
  }

  /** Tells `onEvent` of every object of a collection and of every change to it, until the client closes. */
  async watch(url: string, onEvent: (type: string, object) => void) {
    const { apiVersion, kind, metadata, items } = await this.must('GET', url);
    for (const item of items) onEvent('ADDED', { apiVersion, kind: kind.replace(/List$/, ''), ...item });
    let { resourceVersion } = metadata;
    const follow = async () => {
      while (!this.closed) {
        const response = await this.open(
          'GET',
          `${url}?watch=1&allowWatchBookmarks=true&resourceVersion=${resourceVersion}`,
        );
        for await (const line of readline.createInterface({ input: response })) {
          const { type, object } = JSON.parse(line);
          if (type === 'ERROR') throw new Error(`Watching ${url}: ${object.message}`);
          resourceVersion = object.metadata.resourceVersion;
          if (type !== 'BOOKMARK') onEvent(type, object);
        }
      }
    };
    follow().catch((error) => {
      if (!this.closed) throw error;
    });
  }

  close() {
    this.closed = true;
    this.agent.destroy();
  }

  private open(method, url, body?): Promise<any> {
    const payload = body === undefined ? '' : JSON.stringify(body);
    const headers = {
      authorization: `Bearer ${this.token}`,
      'content-type': method === 'PATCH' ? 'application/merge-patch+json' : 'application/json',
      'content-length': Buffer.byteLength(payload),
    };
    return new Promise((resolve, reject) => {
      https
        .request({ host: '127.0.0.1', port: this.port, path: url, method, headers, agent: this.agent }, resolve)
        .on('error', reject)
        .end(payload);
    });
  }
}

/** As kubectl does, it states all of the new object, and deletes what only the old one had. */
export function mergePatch(from, to) {
  if (!isMapping(from) || !isMapping(to)) return to;
  const keys = Object.keys({ ...from, ...to });
  return Object.fromEntries(keys.map((key) => [key, key in to ? mergePatch(from[key], to[key]) : null]));
}
