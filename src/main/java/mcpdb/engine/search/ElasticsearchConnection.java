package mcpdb.engine.search;

import static java.nio.charset.StandardCharsets.UTF_8;

import co.elastic.clients.transport.http.TransportHttpClient;
import co.elastic.clients.transport.rest5_client.Rest5ClientHttpClient;
import co.elastic.clients.transport.rest5_client.Rest5ClientOptions;
import co.elastic.clients.transport.rest5_client.low_level.HttpAsyncResponseConsumerFactory.BasicAsyncResponseConsumerFactory;
import co.elastic.clients.transport.rest5_client.low_level.Node;
import co.elastic.clients.transport.rest5_client.low_level.RequestOptions;
import co.elastic.clients.transport.rest5_client.low_level.ResponseException;
import co.elastic.clients.transport.rest5_client.low_level.Rest5Client;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import mcpdb.domain.call.Limits;
import mcpdb.domain.target.ConnectionTarget;
import org.apache.hc.core5.util.Timeout;

/**
 * Elastic's client, below its typed layer. That layer asks for its own major version, which older
 * servers reject, and refuses any server that sends no product header, as before 7.14.
 */
final class ElasticsearchConnection extends HttpConnection {
  private static final Map<String, String> JSON =
      Map.of("Accept", "application/json", "Content-Type", "application/json");

  private final Rest5ClientHttpClient client;

  ElasticsearchConnection(ConnectionTarget target, Timeout connecting) {
    super(target, connecting);
    client =
        new Rest5ClientHttpClient(
            Rest5Client.builder(hosts())
                .setPathPrefix(pathPrefix())
                .setNodeSelector(nodes -> select(nodes, Node::getHost))
                .setHttpClientConfigCallback(this::configure)
                .setMetaHeaderEnabled(false)
                .build());
  }

  @Override
  CompletableFuture<Response> send(Api.Read read) {
    RequestOptions.Builder options =
        RequestOptions.DEFAULT.toBuilder()
            .setHttpAsyncResponseConsumerFactory(
                new BasicAsyncResponseConsumerFactory(Limits.MAX_BUFFERED_BYTES));
    JSON.forEach(options::addHeader);
    List<ByteBuffer> body =
        read.body.isEmpty() ? null : List.of(ByteBuffer.wrap(read.body.getBytes(UTF_8)));
    return client
        .performRequestAsync(
            "generic",
            null,
            new TransportHttpClient.Request(read.method, read.path, Map.of(), JSON, body),
            new Rest5ClientOptions(options.build(), false))
        .thenApply(response -> convert(response.originalResponse()));
  }

  @Override
  Optional<Response> responseIn(Throwable failure) {
    return failure instanceof ResponseException e
        ? Optional.of(convert(e.getResponse()))
        : Optional.empty();
  }

  private static Response convert(Object original) {
    var response = (co.elastic.clients.transport.rest5_client.low_level.Response) original;
    return Response.of(response.getStatusCode(), response.getEntity(), response.getWarnings());
  }

  @Override
  Rest5Client client() {
    return client.restClient();
  }
}
