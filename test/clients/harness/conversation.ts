import type { OfferedTool, Seen } from './apis/api.ts';
import type { Driver } from './drivers.ts';
import type { Home, Program } from './home.ts';
import { ScriptedModel, type Turn } from './scripted-model.ts';

/** Clients' own searches, which load the tools that they have kept from the model. */
const TOOL_SEARCHES = new Set(['ToolSearch', 'tool_search']);

/** One unattended run of a client, in which the test takes the model's turns. It can call only what it was offered. */
export class Conversation {
  /** The request that the model is to answer now. */
  turn!: Turn;
  program!: Program;
  private readonly model = new ScriptedModel();
  private calls = 0;

  constructor(
    private readonly driver: Driver,
    private readonly home: Home,
  ) {}

  async start(): Promise<this> {
    await this.model.start();
    this.program = this.home.spawn(await this.driver.command(this.home, this.model.url));
    await this.awaitTurn();
    return this;
  }

  stop(): Promise<void> {
    return this.model.stop();
  }

  /** One of Sluice's tools, under whatever prefix the client gives it, if the model can call it now. */
  offered(name: string): OfferedTool | undefined {
    return this.turn.tools.find((tool) => tool.name === name || tool.name.endsWith(`_${name}`));
  }

  wasSent(text: string): boolean {
    return JSON.stringify(this.turn.request).includes(text);
  }

  get toolSearch(): OfferedTool | undefined {
    return this.turn.tools.find(({ name }) => TOOL_SEARCHES.has(name));
  }

  /** Calls one of Sluice's tools. If the client has deferred it, the model first asks the client's search for it. */
  async call(name: string, input: object = {}): Promise<Seen> {
    if (!this.offered(name) && this.toolSearch) {
      await this.use(this.toolSearch, { query: name });
    }
    const tool = this.offered(name);
    if (!tool) throw new Error(`The model has no ${name}, only ${this.turn.tools.map((has) => has.name).join(', ')}.`);
    return this.use(tool, input);
  }

  async use(tool: OfferedTool, input: object): Promise<Seen> {
    this.turn.answer({ id: `call_${++this.calls}`, tool, input });
    await this.awaitTurn();
    return this.turn.seen;
  }

  /** Has the model say its last word, and gives the client's exit code. */
  end(): Promise<number | null> {
    this.turn.answer();
    return this.program.exited;
  }

  private async awaitTurn(): Promise<void> {
    const turn = await Promise.race([this.model.nextTurn(), this.program.exited.then(() => undefined)]);
    if (!turn) throw new Error(`${this.driver.name} ended before the model's turn:\n${this.program.output}`);
    this.turn = turn;
  }
}
