import { createServer, type IncomingHttpHeaders, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';

/** Serves on a free loopback port, tells the parent process which, and ends with the parent. */
export function serve(answer: (body: string, request: IncomingMessage, response: ServerResponse) => void): void {
  const server = createServer({ keepAliveTimeout: 120_000 }, (request, response) => {
    const chunks: Buffer[] = [];
    request.on('data', (chunk: Buffer) => chunks.push(chunk));
    request.on('end', () => answer(Buffer.concat(chunks).toString(), request, response));
  });
  server.listen(0, '127.0.0.1', () => process.send!(`http://127.0.0.1:${(server.address() as AddressInfo).port}/mcp`));
  process.on('disconnect', () => process.exit());
}

export function sendJson(response: ServerResponse, json: string): void {
  response.writeHead(200, { 'content-type': 'application/json', 'content-length': Buffer.byteLength(json) }).end(json);
}

export function serveJson(answer: (body: string, headers: IncomingHttpHeaders) => string | Promise<string>): void {
  serve((body, { headers }, response) => {
    const json = answer(body, headers);
    if (typeof json === 'string') sendJson(response, json);
    else void json.then((text) => sendJson(response, text));
  });
}
