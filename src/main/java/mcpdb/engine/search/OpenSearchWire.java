package mcpdb.engine.search;

import java.util.List;
import org.apache.hc.client5.http.impl.async.CloseableHttpAsyncClient;
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.http.HttpHost;
import org.opensearch.client.json.jackson.JacksonJsonpMapper;
import org.opensearch.client.opensearch.generic.OpenSearchGenericClient;
import org.opensearch.client.opensearch.generic.Requests;
import org.opensearch.client.transport.httpclient5.ApacheHttpClient5Options;
import org.opensearch.client.transport.httpclient5.ApacheHttpClient5Transport;
import org.opensearch.client.transport.httpclient5.internal.Node;
import org.opensearch.client.transport.httpclient5.internal.NodeSelector;

/** OpenSearch's generic client. */
final class OpenSearchWire implements Wire {
  private final ApacheHttpClient5Transport transport;
  private final String prefix;

  OpenSearchWire(CloseableHttpAsyncClient http, HttpHost host, String prefix) {
    this.transport =
        new ApacheHttpClient5Transport(
            http,
            new Header[0],
            List.of(new Node(host)),
            new JacksonJsonpMapper(),
            null,
            null,
            new ApacheHttpClient5Transport.FailureListener(),
            NodeSelector.ANY,
            false,
            false,
            false);
    this.prefix = prefix;
  }

  @Override
  public void send(Api.Read read, Receiver receiver) {
    Requests.JsonBodyBuilder request =
        Requests.builder().method(read.method).endpoint(prefix + read.path);
    if (!read.body.isEmpty()) {
      request.json(read.body);
    }
    ApacheHttpClient5Options.Builder options = ApacheHttpClient5Options.DEFAULT.toBuilder();
    options.setHttpAsyncResponseConsumerFactory(() -> receiver);
    var unused =
        new OpenSearchGenericClient(transport, options.build())
            .executeAsync(request.build())
            .exceptionally(
                failure -> {
                  receiver.fail(failure);
                  return null;
                });
  }
}
