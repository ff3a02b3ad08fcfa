package mcpdb.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import mcpdb.ApplicationFactory;
import mcpdb.domain.error.ErrorKind;
import mcpdb.domain.target.ConnectionTarget;
import mcpdb.domain.target.Endpoint;
import mcpdb.domain.target.Secret;
import mcpdb.driver.DatabaseDriver;
import mcpdb.testing.Answer;
import mcpdb.testing.Calls;
import mcpdb.testing.FaultyProxy;
import mcpdb.testing.McpClient;
import mcpdb.testing.Request;
import mcpdb.testing.Urls;
import org.junit.jupiter.api.Test;

/** How every engine opens its connections, and how many. */
public interface ConnectionContract extends Contract {
  private ConnectionTarget server() {
    ConnectionTarget target = Urls.target(database().readerUrl().orElse(database().url()));
    assumeTrue(!target.isFile(), "a file has no connections to a server");
    return target;
  }

  @Test
  default void parallelReadsAndDiagnosesOverTwoProfilesHoldAtMostEightConnections()
      throws IOException {
    try (FaultyProxy proxy = new FaultyProxy(server().endpoints().get(0))) {
      String url = Urls.withAddress(database().url(), proxy.address());
      try (McpClient client =
          McpClient.start(
              McpClient.Mode.JAR,
              Map.of(
                  "DB_URL",
                  url,
                  "DB_URL_TWIN",
                  url.replace("127.0.0.1", "localhost"),
                  "DB_QUERY_TIMEOUT_MS",
                  "110000"))) {
        List<Long> calls = new ArrayList<>();
        for (int i = 0; i < 30; i++) {
          String profile = i % 2 == 0 ? "default" : "twin";
          calls.add(
              client.send(Request.of("diagnose", "topic", "activity", "connection", profile)));
          calls.add(client.send(database().smallRead().with("connection", profile)));
        }
        calls.forEach(id -> client.answer(id).ok());
      }
      assertThat(proxy.mostOpen()).isBetween(2, 8);
    }
  }

  @Test
  default void aDiagnosisGetsThroughWhileReadsAreStuck() {
    assumeTrue(database().slowRead().isPresent(), "no permitted read is slow");
    String url = database().url();
    try (McpClient client =
        McpClient.start(
            McpClient.Mode.JAR,
            Map.of(
                "DB_URL",
                url,
                "DB_URL_TWIN",
                url.replace("127.0.0.1", "localhost"),
                "DB_QUERY_TIMEOUT_MS",
                "60000"))) {
      List<Long> stuck =
          IntStream.range(0, 10)
              .mapToObj(
                  i ->
                      client.send(
                          database()
                              .slowRead()
                              .get()
                              .with("connection", i % 2 == 0 ? "default" : "twin")))
              .toList();
      await()
          .pollDelay(Duration.ofMillis(500))
          .until(() -> database().slowReadsRunning().orElse(1) > 0);
      client.call("diagnose", "topic", "locks").ok();
      assertThat(stuck).noneMatch(client::isAnswered);
      stuck.forEach(client::cancel);
      await().until(() -> database().slowReadsRunning().orElse(0) == 0);
    }
  }

  @Test
  default void eachOpenTakesTheRouteAndAsksForTheCredentialAfresh() {
    ConnectionTarget real = server();
    Endpoint server = real.endpoints().get(0);
    AtomicReference<Secret> password = new AtomicReference<>(new Secret("not-yet-rotated"));
    ConnectionTarget routed =
        new ConnectionTarget(
            real.engine(),
            real.scheme(),
            List.of(new Endpoint("db.invalid", server.port())),
            name -> Optional.of(new InetSocketAddress(server.host(), server.port())),
            real.user(),
            password::get,
            real.database(),
            real.tls(),
            real.options());
    try (DatabaseDriver driver =
        ApplicationFactory.engines().of(routed).open(routed, Calls.settings())) {
      if (database().readerUrl().isPresent()) {
        assertThatThrownBy(() -> driver.version(Calls.started()))
            .hasMessageContaining("login to db.invalid");
      }
      password.set(real.credential().current());
      assertThat(driver.version(Calls.started())).isNotEmpty();
    }
  }

  @Test
  default void idleLinksThatWereLostSilentlyCostOneCallWhichNamesTheLink() throws IOException {
    try (FaultyProxy proxy = new FaultyProxy(server().endpoints().get(0));
        McpClient client =
            McpClient.start(
                McpClient.Mode.IN_PROCESS,
                Map.of(
                    "DB_URL",
                    Urls.withAddress(database().url(), proxy.address()),
                    "DB_QUERY_TIMEOUT_MS",
                    "2000"))) {
      proxy.delay(Duration.ofMillis(5));
      await()
          .until(
              () -> {
                Stream.generate(() -> client.send(database().smallRead()))
                    .limit(6)
                    .toList()
                    .forEach(client::answer);
                return proxy.clients().size() >= 3;
              });
      proxy.loseOpenConnections();
      List<Answer> failures =
          Stream.generate(() -> client.call(database().smallRead()))
              .limit(3)
              .filter(Answer::isError)
              .toList();
      assertThat(failures)
          .singleElement()
          .satisfies(
              failure ->
                  assertThat(failure.error(ErrorKind.TIMED_OUT))
                      .contains("The link may have been lost"));
    }
  }
}
