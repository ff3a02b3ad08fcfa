package mcpdb.benchmark;

import java.io.IOException;
import java.time.Duration;
import mcpdb.testing.FaultyProxy;
import mcpdb.testing.Urls;

/** A database's URL through a proxy that puts it 40 ms away. */
record Link(FaultyProxy proxy, String url) implements AutoCloseable {
  static final int ROUND_TRIP_MILLIS = 40;

  static Link to(String url) throws IOException {
    FaultyProxy proxy = new FaultyProxy(Urls.target(url).endpoints().get(0));
    proxy.delay(Duration.ofMillis(ROUND_TRIP_MILLIS / 2));
    return new Link(proxy, Urls.withAddress(url, proxy.address()));
  }

  @Override
  public void close() throws IOException {
    proxy.close();
  }
}
