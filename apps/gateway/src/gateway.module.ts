import { Module, type OnModuleInit } from '@nestjs/common';
import { loadTokenizer } from '@sluice/ledger';
import { ViewsModule } from '@sluice/views';
import { AuditLog } from './audit/audit-log.ts';
import { ConnectedCalls } from './calls/connected-calls.ts';
import { Dispatcher } from './calls/dispatcher.ts';
import { Quotas } from './calls/quotas.ts';
import { RunningCalls } from './calls/running-calls.ts';
import { ServerSlots } from './calls/server-slots.ts';
import { ToolCalls } from './calls/tool-calls.ts';
import { Callers } from './callers/callers.ts';
import { Discovery } from './discovery/discovery.ts';
import { McpRoute } from './http/mcp-route.ts';
import { ToolLists } from './lists/tool-lists.ts';
import { McpEndpoint } from './mcp-endpoint.ts';
import { Methods } from './methods.ts';
import { ControlPlane } from './own-tools/control-plane.ts';
import { OwnTools } from './own-tools/own-tools.ts';
import { ChangeStreams } from './streams/change-streams.ts';
import { Sessions } from './wire/sessions.ts';

@Module({
  imports: [ViewsModule],
  providers: [
    AuditLog,
    Callers,
    ChangeStreams,
    ConnectedCalls,
    ControlPlane,
    Discovery,
    Dispatcher,
    OwnTools,
    McpEndpoint,
    McpRoute,
    Methods,
    Quotas,
    RunningCalls,
    ServerSlots,
    Sessions,
    ToolCalls,
    ToolLists,
  ],
})
export class GatewayModule implements OnModuleInit {
  // Now, rather than in the middle of somebody's first call.
  onModuleInit(): void {
    loadTokenizer();
  }
}
