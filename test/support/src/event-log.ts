import { createParser } from 'eventsource-parser';
import type { Wire } from './rest.ts';

/** The JSON-RPC messages of an event stream, as they arrive. */
export class EventLog {
  readonly messages: Wire[] = [];
  /** Resolves when the stream ends, however it does. */
  readonly ended: Promise<void>;

  constructor(response: Response) {
    this.ended = this.read(response).catch(() => {});
  }

  count(method: string): number {
    return this.messages.filter((message: { method?: string }) => message.method === method).length;
  }

  private async read({ body }: Response): Promise<void> {
    const parser = createParser({ onEvent: ({ data }) => this.messages.push(JSON.parse(data)) });
    for await (const text of body!.pipeThrough(new TextDecoderStream())) parser.feed(text);
  }
}
