package mcpdb.engine.search;

import co.elastic.clients.transport.rest5_client.low_level.Request;
import co.elastic.clients.transport.rest5_client.low_level.RequestOptions;
import co.elastic.clients.transport.rest5_client.low_level.Response;
import co.elastic.clients.transport.rest5_client.low_level.ResponseListener;
import co.elastic.clients.transport.rest5_client.low_level.Rest5Client;
import org.apache.hc.client5.http.impl.async.CloseableHttpAsyncClient;
import org.apache.hc.core5.http.HttpHost;

/**
 * Elastic's low-level client. The typed one asks for its own major version, which older servers
 * reject.
 */
final class ElasticsearchWire implements Wire {
  private final Rest5Client client;
  private final String prefix;

  ElasticsearchWire(CloseableHttpAsyncClient http, HttpHost host, String prefix) {
    this.client = Rest5Client.builder(host).setHttpClient(http).setMetaHeaderEnabled(false).build();
    this.prefix = prefix;
  }

  @Override
  public void send(Api.Read read, Receiver receiver) {
    Request request = new Request(read.method, prefix + read.path);
    if (!read.body.isEmpty()) {
      request.setJsonEntity(read.body);
    }
    request.setOptions(
        RequestOptions.DEFAULT.toBuilder().setHttpAsyncResponseConsumerFactory(() -> receiver));
    client.performRequestAsync(
        request,
        new ResponseListener() {
          @Override
          public void onSuccess(Response response) {}

          @Override
          public void onFailure(Exception failure) {
            receiver.fail(failure);
          }
        });
  }
}
