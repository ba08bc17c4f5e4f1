import { Injectable } from '@nestjs/common';
import { refusalIfCredential, refusalIfFrozen, type ToolRequest } from '@sluice/admission';
import type { Author } from '@sluice/audit';
import { asString, type JsonObject } from '@sluice/protocol';
import {
  type BuiltInAnswer,
  type BuiltInTool,
  CONNECT_ACCOUNT,
  DETAILS,
  LIST_SERVERS,
  listingOf,
  QUERY_AUDIT,
  READ_RESULT,
  REINDEX_SERVER,
  RUN_CODE,
  SEARCH,
  type SearchArguments,
  SERVER_STATUS,
  WHOAMI,
} from '@sluice/tool-lists';
import type { Caller } from '../callers/caller.ts';
import { controlsOf } from '../callers/controls-of.ts';
import { type DetailsArguments, Discovery } from '../discovery/discovery.ts';
import { type ReadArguments, ResultReader } from '../results/result-reader.ts';
import { checkOwnArguments } from './check-own-arguments.ts';
import { ControlPlane } from './control-plane.ts';

type Handler = (caller: Caller, args: JsonObject, author: Author) => BuiltInAnswer | Promise<BuiltInAnswer>;

/** Runs the tools that Sluice answers itself. */
@Injectable()
export class OwnTools {
  private readonly handlers: ReadonlyMap<BuiltInTool, Handler>;

  constructor(discovery: Discovery, control: ControlPlane, results: ResultReader) {
    this.handlers = new Map<BuiltInTool, Handler>([
      [SEARCH, (caller, args) => discovery.search(caller, args as unknown as SearchArguments)],
      [DETAILS, (caller, args) => discovery.details(caller, args as unknown as DetailsArguments)],
      [LIST_SERVERS, (caller) => control.listServers(caller)],
      [WHOAMI, (caller) => control.whoami(caller)],
      [READ_RESULT, (caller, args) => results.read(caller, args as unknown as ReadArguments)],
      [CONNECT_ACCOUNT, (caller, args) => control.connectAccount(caller, args.server as string)],
      [SERVER_STATUS, (caller, args) => control.serverStatus(caller, args.server as string)],
      [REINDEX_SERVER, (caller, args, author) => control.reindexServer(caller, args.server as string, author)],
      [QUERY_AUDIT, (caller, args) => control.queryAudit(caller, args)],
    ]);
  }

  /** Search and details are found also where they aren't listed, in order to say that the caller's list is stale. */
  find(name: string, caller: Caller): BuiltInTool | undefined {
    if (name === SEARCH.name) return SEARCH;
    if (name === DETAILS.name) return DETAILS;
    if (name === RUN_CODE.name && listingOf(caller).runsCode) return RUN_CODE;
    return name.startsWith('sluice_') ? listingOf(caller).controlTools.find((tool) => tool.name === name) : undefined;
  }

  async run(tool: BuiltInTool, request: ToolRequest, caller: Caller, author: Author): Promise<BuiltInAnswer> {
    const { value: args, refusal } = checkOwnArguments(tool, request);
    if (refusal) return refusal;
    const controls = controlsOf(caller);
    const writes = tool.effect !== 'read';
    // Those that only read stay, so that a model can still find out what is going on.
    const frozen = writes ? refusalIfFrozen(controls, asString(args.server), writes) : undefined;
    return frozen ?? refusalIfCredential(controls, args) ?? this.handlers.get(tool)!(caller, args, author);
  }
}
