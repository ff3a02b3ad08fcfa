package mcpdb.engine.mongodb;

import static mcpdb.engine.mongodb.MongoTestDatabase.fill;
import static mcpdb.engine.mongodb.MongoTestDatabase.find;
import static mcpdb.engine.mongodb.MongoTestDatabase.run;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import mcpdb.domain.rows.ResultColumn;
import mcpdb.domain.rows.RowSink;
import mcpdb.domain.target.ConnectionTarget;
import mcpdb.domain.target.Route;
import mcpdb.domain.target.Secret;
import mcpdb.driver.ConnectionLimit;
import mcpdb.driver.DocumentDriver.Find;
import mcpdb.testing.Calls;
import mcpdb.testing.FaultyProxy;
import mcpdb.testing.McpClient;
import mcpdb.testing.Request;
import mcpdb.testing.Urls;
import org.bson.BsonDocument;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** How many connections are held, how they are opened, and what streams over them. */
class MongoConnectionsIT {
  private static final MongoTestDatabase SERVER = MongoTestDatabase.INSTANCE;
  private static final Find EVERYTHING = new Find("big", "", "", "", 0);

  private static FaultyProxy proxy() throws IOException {
    return new FaultyProxy(Urls.target(SERVER.url()).endpoints().get(0));
  }

  @Test
  void manyReadsAndDiagnosesOverManyDatabasesStayWithinEightConnections() throws IOException {
    List<String> databases =
        IntStream.range(0, 40)
            .mapToObj(
                i ->
                    Urls.target(SERVER.create("{insert: 'c', documents: [{_id: " + i + "}]}"))
                        .database())
            .toList();
    try (FaultyProxy proxy = proxy();
        McpClient client =
            McpClient.start(
                McpClient.Mode.IN_PROCESS,
                Map.of("DB_URL", Urls.withAddress(SERVER.url(), proxy.address())))) {
      List<Long> reads =
          IntStream.range(0, 120)
              .mapToObj(i -> client.send(find("c", "").with("database", databases.get(i % 40))))
              .toList();
      List<Long> diagnoses =
          IntStream.range(0, 30)
              .mapToObj(i -> client.send(Request.of("diagnose", "database", databases.get(i))))
              .toList();
      for (int i = 0; i < reads.size(); i++) {
        assertThat(client.answer(reads.get(i)).body()).isEqualTo("{\"_id\":" + i % 40 + "}");
      }
      diagnoses.forEach(id -> client.answer(id).ok());
      assertThat(proxy.mostOpen()).isBetween(2, ConnectionLimit.PER_SERVER);
    }
  }

  @Test
  void aDiagnosisAndACancellationGetThroughWhileReadsAreStuck() throws IOException {
    try (FaultyProxy proxy = proxy();
        McpClient client =
            McpClient.start(
                McpClient.Mode.IN_PROCESS,
                Map.of("DB_URL", Urls.withAddress(SERVER.url(), proxy.address())))) {
      List<Long> stuck =
          IntStream.range(0, 12)
              .mapToObj(i -> client.send(SERVER.slowRead().orElseThrow()))
              .toList();
      await().until(() -> SERVER.slowReadsRunning().orElseThrow() == ConnectionLimit.PER_TARGET);
      List<Long> diagnoses =
          IntStream.range(0, 30)
              .mapToObj(i -> client.send(Request.of("diagnose", "topic", "activity")))
              .toList();
      assertThat(diagnoses)
          .allSatisfy(id -> assertThat(client.answer(id).ok()).contains("slowRead"));
      assertThat(stuck).noneMatch(client::isAnswered);
      stuck.forEach(client::cancel);
      await().until(() -> SERVER.slowReadsRunning().orElseThrow() == 0);
      assertThat(proxy.mostOpen()).isBetween(5, ConnectionLimit.PER_SERVER);
    }
  }

  @Test
  void aChangedPasswordIsAskedForWhenTheNextConnectionOpens() throws IOException {
    String url = SERVER.account(SERVER.create("{create: 'c'}"), "rotated", "['read']");
    try (FaultyProxy proxy = proxy()) {
      ConnectionTarget target = Urls.target(Urls.withAddress(url, proxy.address()));
      AtomicReference<Secret> password = new AtomicReference<>(target.credential().current());
      try (MongoDriver driver =
          MongoTestDatabase.driver(MongoTestDatabase.with(target, Route.DIRECT, password::get))) {
        driver.version(Calls.started());
        run(SERVER.open(url), "{updateUser: 'rotated', pwd: 'second'}");
        proxy.dropConnections();
        assertThatThrownBy(() -> driver.version(Calls.started()))
            .hasMessageContaining("was rejected");
        password.set(new Secret("second"));
        assertThat(driver.version(Calls.started())).startsWith("MongoDB ");
      }
    }
  }

  @Test
  void aSinkWithoutACapGetsEveryDocumentABatchAtATime() {
    String url = SERVER.create(fill("big", 50_000, "{_id: '$n'}"), "{profile: 2}");
    // The profiler shows how many documents the server has handed over so far.
    IntConsumer atMostOneBatchAhead =
        seen -> {
          if (seen == 1) {
            assertThat(
                    SERVER
                        .open(url)
                        .getCollection("system.profile")
                        .countDocuments(BsonDocument.parse("{op: 'getmore'}")))
                .isZero();
          }
        };
    try (MongoDriver driver = MongoTestDatabase.driver(Urls.target(url))) {
      Counter documents = new Counter(atMostOneBatchAhead);
      driver.find(Calls.started(), EVERYTHING, documents);
      assertThat(documents.seen).isEqualTo(50_000);
      driver.aggregate(Calls.started(), "big", "[{$match: {}}]", documents);
      assertThat(documents.seen).isEqualTo(100_000);
    }
  }

  @Test
  void aReadThatHasDeliveredDocumentsIsNotRepeated() throws IOException {
    try (FaultyProxy proxy = proxy();
        MongoDriver driver =
            MongoTestDatabase.driver(
                Urls.target(Urls.withAddress(SERVER.url(), proxy.address())))) {
      Counter documents =
          new Counter(
              seen -> {
                if (seen == 1) {
                  proxy.dropConnections();
                }
              });
      // Large documents keep the first batch short, and so the failure early enough for a retry.
      String padded = "[{$limit: 40}, {$set: {pad: '" + "x".repeat(1 << 19) + "'}}]";
      driver.warmUp(Calls.started());
      assertThatThrownBy(() -> driver.aggregate(Calls.started(), "big", padded, documents))
          .hasMessageContaining("broke during the read");
      assertThat(documents.seen).isBetween(1, 39);
      assertThat(driver.version(Calls.started())).startsWith("MongoDB ");
    }
  }

  private static final class Counter implements RowSink {
    private final IntConsumer each;
    private int seen;

    Counter(IntConsumer each) {
      this.each = each;
    }

    @Override
    public int maxRows() {
      return ALL_ROWS;
    }

    @Override
    public boolean item(String json) {
      each.accept(++seen);
      return true;
    }

    @Override
    public void columns(List<ResultColumn> columns) {}

    @Override
    public boolean row(@Nullable String[] cells) {
      return true;
    }

    @Override
    public void masked(Collection<String> names) {
      throw new AssertionError("nothing is masked");
    }

    @Override
    public void more() {}

    @Override
    public void note(String text) {}
  }
}
