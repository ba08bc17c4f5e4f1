import io.modelcontextprotocol.modern.McpSchema.*;
import io.modelcontextprotocol.modern.server.*;
import io.modelcontextprotocol.modern.server.feature.*;
import io.modelcontextprotocol.modern.server.transport.HttpServletMcpTransport;
import jakarta.servlet.Servlet;
import java.util.List;

/** The same tools on the SDK's separate API for 2026-07-28. */
class ModernServer implements McpSyncToolRepository {
  static final List<McpSyncTool> TOOLS = List.of(
      McpSyncTool.of(Tool.builder("add", Server.TERMS).outputSchema(Server.TOTAL).build(), (context, request) ->
          McpSyncResponse.result(CallToolResult.builder().structuredContent(Server.total(request.arguments())).build())),
      McpSyncTool.of(Tool.builder("fail", Server.NOTHING).build(), (context, request) ->
          McpSyncResponse.result(saying("Out of paper").isError(true).build())),
      McpSyncTool.of(Tool.builder("count", Server.NOTHING).build(), (context, request) ->
          McpSyncResponse.streaming(notifier -> {
            notifier.progress(1, 2.0, null);
            return saying("Counted").build();
          })));

  static CallToolResult.Builder saying(String text) {
    return CallToolResult.builder().addContent(TextContent.builder(text).build());
  }

  static Servlet servlet() {
    var server = McpServer.builder()
        .serverInfo(Implementation.builder("java", "1").build())
        .feature(ToolsFeature.ofSync(new ModernServer()))
        .build();
    return HttpServletMcpTransport.builder(server).endpoint("/modern/mcp").build();
  }

  public ToolsPage list(McpRequestContext context, String cursor) {
    return ToolsPage.of(TOOLS.stream().map(McpSyncTool::definition).toList());
  }

  public McpSyncTool find(McpRequestContext context, String name) {
    return TOOLS.stream().filter(tool -> tool.definition().name().equals(name)).findAny().orElse(null);
  }
}
