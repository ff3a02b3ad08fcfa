package mcpdb.engine.search;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import mcpdb.domain.call.Limits;
import mcpdb.domain.target.ConnectionTarget;
import mcpdb.json.JsonSlice;
import org.apache.hc.core5.http.io.entity.InputStreamEntity;
import org.apache.hc.core5.util.Timeout;
import org.opensearch.client.opensearch.generic.OpenSearchGenericClient;
import org.opensearch.client.opensearch.generic.Requests;
import org.opensearch.client.transport.OpenSearchTransport;
import org.opensearch.client.transport.httpclient5.ApacheHttpClient5Options;
import org.opensearch.client.transport.httpclient5.ApacheHttpClient5TransportBuilder;
import org.opensearch.client.transport.httpclient5.HttpAsyncResponseConsumerFactory.HeapBufferedResponseConsumerFactory;
import org.opensearch.client.transport.httpclient5.ResponseException;
import org.opensearch.client.transport.httpclient5.internal.Node;

/** OpenSearch's generic client. */
final class OpenSearchConnection extends HttpConnection {
  private final OpenSearchTransport transport;

  OpenSearchConnection(ConnectionTarget target, Timeout connecting) {
    super(target, connecting);
    transport =
        ApacheHttpClient5TransportBuilder.builder(hosts())
            .setPathPrefix(pathPrefix())
            .setNodeSelector(nodes -> select(nodes, Node::getHost))
            .setHttpClientConfigCallback(this::configure)
            .build();
  }

  @Override
  CompletableFuture<Response> send(Api.Read read) {
    Requests.JsonBodyBuilder request = Requests.builder().method(read.method).endpoint(read.path);
    if (!read.body.isEmpty()) {
      request.json(read.body);
    }
    ApacheHttpClient5Options.Builder options = ApacheHttpClient5Options.DEFAULT.toBuilder();
    options.setHttpAsyncResponseConsumerFactory(
        new HeapBufferedResponseConsumerFactory(Limits.MAX_BUFFERED_BYTES));
    return new OpenSearchGenericClient(transport, options.build())
        .executeAsync(request.build())
        .thenApply(
            response ->
                Response.of(
                    response.getStatus(),
                    response
                        .getBody()
                        .map(body -> new InputStreamEntity(body.body(), null))
                        .orElse(null),
                    response.getHeaders().stream()
                        .filter(header -> header.getKey().equalsIgnoreCase("Warning"))
                        .map(Map.Entry::getValue)
                        .toList()));
  }

  @Override
  Optional<Response> responseIn(Throwable failure) {
    if (!(failure instanceof ResponseException e)) {
      return Optional.empty();
    }
    // Its response's class is not public; the message holds the body, below the request's line.
    String body = String.valueOf(e.getMessage()).replaceFirst(".*\n?(Warnings: .*\n?)?", "");
    return Optional.of(new Response(e.status(), JsonSlice.of(body), List.of()));
  }

  @Override
  OpenSearchTransport client() {
    return transport;
  }
}
