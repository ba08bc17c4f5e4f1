import { Module, type OnModuleInit } from '@nestjs/common';
import { loadTokenizer } from '@sluice/tokens';
import { ViewsModule } from '@sluice/tool-lists';
import { Connecting } from './accounts/connecting.ts';
import { Answerer } from './answerer.ts';
import { Approvals } from './approvals/approvals.ts';
import { Clearances } from './approvals/clearances.ts';
import { OutsideMarks } from './approvals/outside-marks.ts';
import { AuditLog } from './audit/audit-log.ts';
import { Callers } from './callers/callers.ts';
import { IdentityHeaders } from './callers/identity-headers.ts';
import { IssuerTokens } from './callers/issuer-tokens.ts';
import { ConnectedCalls } from './calls/connected-calls.ts';
import { Dispatcher } from './calls/dispatcher.ts';
import { Errands } from './calls/errands.ts';
import { Meter } from './calls/meter.ts';
import { Quotas } from './calls/quotas.ts';
import { RunningCalls } from './calls/running-calls.ts';
import { ServerSlots } from './calls/server-slots.ts';
import { ToolCalls } from './calls/tool-calls.ts';
import { CodeRuns } from './code/code-runs.ts';
import { InnerCalls } from './code/inner-calls.ts';
import { Discovery } from './discovery/discovery.ts';
import { McpRoute } from './http/mcp-route.ts';
import { ToolLists } from './lists/tool-lists.ts';
import { McpEndpoint } from './mcp-endpoint.ts';
import { Methods } from './methods.ts';
import { OfferLists } from './offers/offer-lists.ts';
import { OfferReads } from './offers/offer-reads.ts';
import { ControlPlane } from './own-tools/control-plane.ts';
import { OwnTools } from './own-tools/own-tools.ts';
import { Continuations } from './questions/continuations.ts';
import { LegacyQuestions } from './questions/legacy-questions.ts';
import { BigResults } from './results/big-results.ts';
import { ResultReader } from './results/result-reader.ts';
import { StoredResults } from './results/stored-results.ts';
import { ChangeStreams } from './streams/change-streams.ts';
import { Listening } from './streams/listening.ts';
import { SessionRequests } from './streams/session-requests.ts';
import { Tasks } from './tasks/tasks.ts';
import { WindowCharges } from './windows/window-charges.ts';
import { SessionStates } from './wire/session-states.ts';
import { Sessions } from './wire/sessions.ts';

@Module({
  imports: [ViewsModule],
  providers: [
    Answerer,
    Approvals,
    AuditLog,
    BigResults,
    Callers,
    ChangeStreams,
    Clearances,
    CodeRuns,
    InnerCalls,
    ConnectedCalls,
    Connecting,
    Continuations,
    ControlPlane,
    Discovery,
    Dispatcher,
    IdentityHeaders,
    Errands,
    IssuerTokens,
    LegacyQuestions,
    Listening,
    McpEndpoint,
    McpRoute,
    Meter,
    Methods,
    OfferLists,
    OfferReads,
    OutsideMarks,
    OwnTools,
    Quotas,
    ResultReader,
    RunningCalls,
    ServerSlots,
    SessionRequests,
    SessionStates,
    Sessions,
    StoredResults,
    Tasks,
    ToolCalls,
    ToolLists,
    WindowCharges,
  ],
})
export class GatewayModule implements OnModuleInit {
  // Now, rather than in the middle of somebody's first call.
  onModuleInit(): void {
    loadTokenizer();
  }
}
