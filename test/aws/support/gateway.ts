import { once } from 'node:events';
import { createServer, request as forward, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';
import type { Invocation } from '../../infra/support/local-function.ts';
import { type Call, callOf } from './iam.ts';

interface Routes {
  /** The server that should answer a request for this path. */
  upstream(path: string): string;
  invoke(functionName: string, event: unknown): Promise<Omit<Invocation, 'peakMb'>>;
}

/** One endpoint for every AWS client. It answers Lambda invocations, forwards the rest, and notes who called what. */
export async function startGateway(routes: Routes) {
  const calls: (Call & { caller: string })[] = [];

  async function answer(request: IncomingMessage, response: ServerResponse) {
    const { url = '', method, headers } = request;
    const body = await buffer(request);
    const invoked = /^\/2015-03-31\/functions\/([^/]+)\/invocations/.exec(url)?.[1];
    if (invoked) {
      const name = decodeURIComponent(invoked).split(':').at(-1) as string;
      const { result, error } = await routes.invoke(name, JSON.parse(String(body)));
      response.writeHead(200, error && { 'x-amz-function-error': 'Unhandled' }).end(JSON.stringify(error ?? result));
      return;
    }
    // Each function is given its logical id as the SDK's application id.
    const caller = /\bapp\/(\w+)/.exec(headers['user-agent'] ?? '')?.[1];
    if (caller) calls.push({ caller, ...callOf(request, body) });
    const { expect: _, ...passed } = headers;
    const onward = forward(routes.upstream(url), { path: url, method, headers: passed, agent: false }, (reply) => {
      reply.pipe(response.writeHead(reply.statusCode ?? 502, reply.headers));
    });
    onward.on('error', () => response.destroy()).end(body);
  }

  const server = createServer((request, response) => answer(request, response).catch(() => response.destroy()));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address() as AddressInfo;
  return { port, url: `http://127.0.0.1:${port}`, calls, stop: () => server.close().closeAllConnections() };
}
