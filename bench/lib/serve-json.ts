import { createServer, type IncomingHttpHeaders } from 'node:http';
import type { AddressInfo } from 'node:net';

/** Serves on a free loopback port, tells the parent process which, and ends with the parent. */
export function serveJson(answer: (body: string, headers: IncomingHttpHeaders) => string | Promise<string>): void {
  const server = createServer({ keepAliveTimeout: 120_000 }, (request, response) => {
    const chunks: Buffer[] = [];
    const send = (json: string) =>
      response
        .writeHead(200, { 'content-type': 'application/json', 'content-length': Buffer.byteLength(json) })
        .end(json);
    request.on('data', (chunk: Buffer) => chunks.push(chunk));
    request.on('end', () => {
      const json = answer(Buffer.concat(chunks).toString(), request.headers);
      if (typeof json === 'string') send(json);
      else void json.then(send);
    });
  });
  server.listen(0, '127.0.0.1', () => process.send!(`http://127.0.0.1:${(server.address() as AddressInfo).port}/mcp`));
  process.on('disconnect', () => process.exit());
}
