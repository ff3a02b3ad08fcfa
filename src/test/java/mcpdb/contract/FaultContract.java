package mcpdb.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import mcpdb.domain.call.Limits;
import mcpdb.domain.error.ErrorKind;
import mcpdb.domain.target.ConnectionTarget;
import mcpdb.json.Json;
import mcpdb.testing.Answer;
import mcpdb.testing.FaultyProxy;
import mcpdb.testing.McpClient;
import mcpdb.testing.McpClient.Mode;
import mcpdb.testing.Request;
import mcpdb.testing.Urls;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Cancellation, time limits, broken links and huge results, through the jar in a 256 MB heap. */
public interface FaultContract extends Contract {
  /** The ways in which a call is cut short. */
  enum Ending {
    CANCELLATION,
    TIME_LIMIT,
    SIGTERM,
    END_OF_INPUT,
    SIGKILL
  }

  @ParameterizedTest
  @EnumSource
  default void nothingIsLeftRunning(Ending ending) {
    assumeTrue(database().slowRead().isPresent(), "no permitted read is slow");
    boolean limited = ending == Ending.TIME_LIMIT || ending == Ending.SIGKILL;
    try (McpClient client =
        McpClient.start(
            Mode.JAR,
            Map.of(
                "DB_URL", database().url(), "DB_QUERY_TIMEOUT_MS", limited ? "3000" : "60000"))) {
      client.call(database().smallRead()).ok();
      long id = client.send(database().slowRead().get());
      await()
          .pollDelay(Duration.ofMillis(200))
          .until(() -> database().slowReadsRunning().orElse(1) > 0);
      switch (ending) {
        case CANCELLATION -> client.cancel(id);
        case TIME_LIMIT -> client.answer(id).error(ErrorKind.TIMED_OUT);
        case SIGTERM -> client.process().toHandle().destroy();
        case SIGKILL -> client.process().toHandle().destroyForcibly();
        case END_OF_INPUT -> {
          client.endInput();
          assertThat(client.answer(id).error(ErrorKind.QUERY_FAILED)).contains("cancelled");
        }
      }
      await()
          .pollInterval(Duration.ofMillis(50))
          .atMost(Duration.ofSeconds(ending == Ending.SIGKILL ? 4 : 1))
          .until(() -> database().slowReadsRunning().orElse(0) == 0);
      if (ending == Ending.CANCELLATION || ending == Ending.TIME_LIMIT) {
        assertThat(client.call(database().smallRead()).ok()).contains("Ada");
      }
      if (ending == Ending.CANCELLATION) {
        assertThat(client.isAnswered(id)).isFalse();
      }
    }
  }

  @Test
  default void aBrokenLinkEndsTheCallAndTheNextOneRecovers() throws IOException {
    ConnectionTarget target = Urls.target(database().url());
    assumeTrue(!target.isFile(), "a file has no link");
    Request read = database().smallRead();
    try (FaultyProxy proxy = new FaultyProxy(target.endpoints().get(0));
        McpClient client =
            McpClient.start(
                Mode.JAR,
                Map.of(
                    "DB_PROFILES",
                    Json.write(
                        Map.of(
                            "default",
                            Map.of(
                                "url",
                                Urls.withAddress(database().url(), proxy.address()),
                                "timeout_ms",
                                3000))),
                    "DB_URL_DIRECT",
                    database().url(),
                    "DB_CONNECT_TIMEOUT_MS",
                    "8000"))) {
      client.call(read.with("connection", "direct")).ok();
      client.call(read).ok();
      proxy.dropConnections();
      assertThat(client.call(read).ok()).contains("Ada");

      for (Runnable fault : List.<Runnable>of(proxy::stall, proxy::swallow)) {
        fault.run();
        long stuck = client.send(read);
        client.call(read.with("connection", "direct")).ok();
        assertThat(client.isAnswered(stuck)).isFalse();
        await().atMost(Duration.ofSeconds(5)).until(() -> client.isAnswered(stuck));
        client.answer(stuck).error(ErrorKind.TIMED_OUT);
        proxy.mend();
        assertThat(client.call(read).ok()).contains("Ada");
      }

      proxy.resetAfter(200);
      client.call(database().bigRead()).error(ErrorKind.CANNOT_CONNECT);
      proxy.mend();
      assertThat(client.call(read).ok()).contains("Ada");
    }
  }

  @Test
  default void hugeResultsGiveACappedReplyOrAClearErrorAndTheNextCallWorks() {
    assertThat(database().hugeReads())
        .isNotEmpty()
        .allSatisfy(
            read -> {
              Answer answer = client().call(read);
              assertThat(answer.bytes()).isLessThanOrEqualTo(Limits.DEFAULT.maxReplyBytes());
              assertThat(answer.text())
                  .containsPattern(
                      answer.isError()
                          ? "^(Query failed|Refused): .*(larger than|too large|does not fit)"
                          : "…\\[\\+\\d+ chars]|more rows exist");
              assertThat(client().call(database().smallRead()).ok()).contains("Ada");
            });
  }
}
