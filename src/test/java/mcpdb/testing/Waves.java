package mcpdb.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import mcpdb.domain.call.Threads;

/**
 * A server behind a proxy that lets requests pass only in groups of given sizes. A call that gets
 * through has sent each group side by side, so it needs no more round trips than there are groups.
 */
public final class Waves implements AutoCloseable {
  private static final int PATIENCE_MILLIS = 20_000;
  private final FaultyProxy proxy;
  private final McpClient client;
  private final AtomicInteger sent = new AtomicInteger();
  private final List<Integer> incomplete = new CopyOnWriteArrayList<>();

  /** The number of requests that have been sent when each group is complete. */
  private volatile List<Integer> ends = List.of();

  /** {@code startsRequest} tells a request's first bytes from those of a login or a heartbeat. */
  public Waves(String url, Predicate<String> startsRequest) throws IOException {
    proxy = new FaultyProxy(Urls.target(url).endpoints().get(0));
    proxy.rewrite(
        bytes -> {
          if (startsRequest.test(bytes)) {
            hold(sent.incrementAndGet());
          }
          return bytes;
        });
    client =
        McpClient.start(
            McpClient.Mode.IN_PROCESS, Map.of("DB_URL", Urls.withAddress(url, proxy.address())));
    client.call("list_databases").ok();
  }

  private void hold(int place) {
    int end = ends.stream().filter(each -> each >= place).findFirst().orElse(0);
    if (!Threads.await(PATIENCE_MILLIS, () -> sent.get() >= end)) {
      incomplete.add(end);
    }
  }

  /** Fails unless the call sends exactly these groups. */
  public Answer call(Request request, int... sizes) {
    int[] sums = sizes.clone();
    Arrays.parallelPrefix(sums, Integer::sum);
    ends = Arrays.stream(sums).boxed().toList();
    sent.set(0);
    Answer answer = client.call(request);
    assertThat(sent).as("the requests of %s", request).hasValue(sums[sums.length - 1]);
    assertThat(incomplete).as("groups of %s that were not sent side by side", request).isEmpty();
    return answer;
  }

  /** How many requests the call sends, in whatever order. */
  public int count(Request request) {
    ends = List.of();
    sent.set(0);
    client.call(request).ok();
    return sent.get();
  }

  @Override
  public void close() throws IOException {
    try (proxy) {
      client.close();
    }
  }
}
