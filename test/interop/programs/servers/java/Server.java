import io.modelcontextprotocol.json.McpJsonDefaults;
import io.modelcontextprotocol.server.McpServer;
import io.modelcontextprotocol.server.McpServerFeatures;
import io.modelcontextprotocol.server.McpStatelessServerFeatures;
import io.modelcontextprotocol.server.transport.*;
import io.modelcontextprotocol.spec.McpSchema.*;
import jakarta.servlet.Servlet;
import java.util.List;
import java.util.Map;
import org.apache.catalina.startup.Tomcat;

/** A server on the official Java SDK. With a port it serves each HTTP transport below a path of its own, and else stdio. */
public class Server {
  static final Map<String, Object> NOTHING = Map.of("type", "object");
  static final Map<String, Object> INTEGER = Map.of("type", "integer");
  static final Map<String, Object> TERMS = Map.of("type", "object", "properties", Map.of("a", INTEGER, "b", INTEGER));
  static final Map<String, Object> TOTAL = Map.of("type", "object", "properties", Map.of("sum", INTEGER));

  static final Tool ADD = Tool.builder("add", TERMS).outputSchema(TOTAL).build();
  static final Tool FAIL = Tool.builder("fail", NOTHING).build();
  static final Tool COUNT = Tool.builder("count", NOTHING).build();
  static final Resource NOTE = Resource.builder("note://hello", "hello").build();
  static final Prompt GREET = new Prompt("greet", null, List.of(new PromptArgument("name", null, true)));

  static final CallToolResult FAILED = CallToolResult.builder().addTextContent("Out of paper").isError(true).build();
  static final CallToolResult COUNTED = CallToolResult.builder().addTextContent("Counted").build();
  static final ReadResourceResult READ =
      new ReadResourceResult(List.of(new TextResourceContents(NOTE.uri(), "text/plain", "Grüße")));

  static Map<String, Object> total(Map<String, Object> terms) {
    return Map.of("sum", (int) terms.get("a") + (int) terms.get("b"));
  }

  static CallToolResult add(Object caller, CallToolRequest request) {
    return CallToolResult.builder().structuredContent(total(request.arguments())).build();
  }

  static GetPromptResult greet(Object caller, GetPromptRequest request) {
    var text = new TextContent("Greet " + request.arguments().get("name"));
    return new GetPromptResult(null, List.of(new PromptMessage(Role.USER, text)));
  }

  static void build(McpServer.SyncSpecification<?> server) {
    server
        .toolCall(ADD, Server::add)
        .toolCall(FAIL, (exchange, request) -> FAILED)
        .toolCall(COUNT, (exchange, request) -> {
          exchange.progressNotification(new ProgressNotification(request.progressToken(), 1, 2.0, null));
          return COUNTED;
        })
        .resources(new McpServerFeatures.SyncResourceSpecification(NOTE, (exchange, request) -> READ))
        .prompts(new McpServerFeatures.SyncPromptSpecification(GREET, Server::greet))
        .build();
  }

  public static void main(String[] args) throws Exception {
    if (args.length == 0) {
      build(McpServer.sync(new StdioServerTransportProvider(McpJsonDefaults.getMapper())));
      return;
    }
    var stateful = HttpServletStreamableServerTransportProvider.builder().build();
    build(McpServer.sync(stateful));
    var sse = HttpServletSseServerTransportProvider.builder().sseEndpoint("/sse").messageEndpoint("/sse/message").build();
    build(McpServer.sync(sse));
    var stateless = HttpServletStatelessServerTransport.builder().build();
    McpServer.sync(stateless)
        .toolCall(ADD, Server::add)
        .toolCall(FAIL, (context, request) -> FAILED)
        .toolCall(COUNT, (context, request) -> COUNTED)
        .resources(new McpStatelessServerFeatures.SyncResourceSpecification(NOTE, (context, request) -> READ))
        .prompts(new McpStatelessServerFeatures.SyncPromptSpecification(GREET, Server::greet))
        .build();

    var tomcat = new Tomcat();
    tomcat.setPort(Integer.parseInt(args[0]));
    tomcat.getConnector().setProperty("address", "127.0.0.1");
    var context = tomcat.addContext("", null);
    Map.<String, Servlet>of("stateful", stateful, "stateless", stateless, "sse", sse, "modern", ModernServer.servlet())
        .forEach((name, servlet) -> {
          Tomcat.addServlet(context, name, servlet).setAsyncSupported(true);
          context.addServletMappingDecoded("/" + name + "/*", name);
        });
    tomcat.start();
    tomcat.getServer().await();
  }
}
