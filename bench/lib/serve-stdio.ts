import { createInterface } from 'node:readline';

export interface StdioRequest {
  readonly id?: number | string;
  readonly method: string;
  readonly params: { readonly protocolVersion?: string; readonly arguments?: { readonly text?: string } };
}

export function writeLine(message: object): void {
  process.stdout.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
}

/** A stdio server of the revisions before 2026-07-28, which every peer speaks. It ends with its input. */
export function serveStdio(tools: readonly object[], call: (request: StdioRequest) => unknown): void {
  const serverInfo = { name: 'bench', version: '1.0.0' };
  createInterface({ input: process.stdin })
    .on('close', () => process.exit())
    .on('line', (line) => {
      const request = JSON.parse(line) as StdioRequest;
      const { id, method, params } = request;
      if (id === undefined) return;
      if (method === 'tools/call') call(request);
      else if (method === 'tools/list') writeLine({ id, result: { tools } });
      else if (method === 'ping') writeLine({ id, result: {} });
      else if (method !== 'initialize') writeLine({ id, error: { code: -32601, message: 'Method not found' } });
      else
        writeLine({ id, result: { protocolVersion: params.protocolVersion, capabilities: { tools: {} }, serverInfo } });
    });
}
