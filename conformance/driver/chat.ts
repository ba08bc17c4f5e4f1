import {
  asObject,
  encodeHeaderValue,
  type JsonObject,
  META,
  MODERN_VERSION,
  type Reply,
  subjectOf,
} from '@sluice/protocol';

const MAX_ROUNDS = 5;
const ENVELOPE = {
  [META.protocolVersion]: MODERN_VERSION,
  [META.clientInfo]: { name: 'conformance-driver', version: '1.0.0' },
  [META.clientCapabilities]: { elicitation: { form: {} } },
};

/** A bare client of Sluice's endpoint. An SDK's would drop bad tools and fill in forms, and so hide that Sluice didn't. */
export class Chat {
  constructor(
    private readonly url: string,
    private readonly key: string,
  ) {}

  /** Accepts each form untouched. Empty if the answer is an error. */
  async ask(method: string, params: JsonObject = {}): Promise<JsonObject> {
    let result = await this.send(method, params);
    for (let round = 0; result.resultType === 'input_required' && round < MAX_ROUNDS; round++) {
      const answers = Object.keys(asObject(result.inputRequests)).map((key) => [
        key,
        { action: 'accept', content: {} },
      ]);
      const inputResponses: unknown = Object.fromEntries(answers);
      result = await this.send(method, { ...params, inputResponses, requestState: result.requestState });
    }
    return result;
  }

  private async send(method: string, params: JsonObject): Promise<JsonObject> {
    const subject = subjectOf(method, params);
    const response = await fetch(this.url, {
      method: 'POST',
      headers: {
        authorization: `Bearer ${this.key}`,
        'content-type': 'application/json',
        accept: 'application/json, text/event-stream',
        'mcp-protocol-version': MODERN_VERSION,
        'mcp-method': method,
        ...(subject !== undefined && { 'mcp-name': encodeHeaderValue(subject) }),
      },
      body: JSON.stringify({ jsonrpc: '2.0', id: 1, method, params: { ...params, _meta: ENVELOPE } }),
    });
    const text = await response.text();
    const body =
      text
        .split('\n')
        .findLast((line) => line.startsWith('data: '))
        ?.slice(6) ?? text;
    console.log(`${method} ${subject ?? ''}: ${body.slice(0, 1000)}`);
    return (JSON.parse(body) as Reply).result ?? {};
  }
}
