package mcpdb.engine.mongodb;

import static mcpdb.engine.mongodb.MongoTestDatabase.fill;
import static mcpdb.engine.mongodb.MongoTestDatabase.find;
import static mcpdb.engine.mongodb.MongoTestDatabase.run;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.mongodb.client.MongoDatabase;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import mcpdb.testing.Answer;
import mcpdb.testing.McpClient;
import org.bson.BsonDocument;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Plans, index advice and staged incidents. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class MongoDiagnosisIT {
  private static final MongoTestDatabase SERVER = MongoTestDatabase.INSTANCE;
  private static final String LOOKUP =
      "[{$match: {_id: 3}}, {$lookup: {from: 'orders', localField: '_id', foreignField: 'customer', as: 'orders'}}]";

  private McpClient client;
  private MongoDatabase database;

  @BeforeAll
  void seed() {
    String url =
        SERVER.create(
            fill(
                "orders",
                20_000,
                "{_id: '$n', customer: {$mod: ['$n', 2000]}, status: {$mod: ['$n', 3]}, email: {$concat: ['u', {$toString: '$n'}, '@example.com']}, at: {$toDate: {$multiply: [{$toLong: '$n'}, 86400000]}}, ship: {zip: {$mod: ['$n', 500]}}, items: [{sku: {$mod: ['$n', 900]}}]}"),
            fill("customers", 2000, "{_id: '$n'}"));
    database = SERVER.open(url);
    client = McpClient.start(McpClient.Mode.IN_PROCESS, Map.of("DB_URL", url));
  }

  @AfterEach
  void dropIndexes() {
    database.getCollection("orders").dropIndexes();
  }

  @AfterAll
  void close() {
    if (client != null) {
      client.close();
    }
  }

  private String explain(String query, boolean analyze) {
    return client
        .call(
            "explain_query",
            "table",
            query.contains("$lookup") ? "customers" : "orders",
            "query",
            query,
            "analyze",
            analyze)
        .ok();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "{customer: 7} | {\"customer\":1}",
        "{'ship.zip': {$in: [1, 2]}} | {\"ship.zip\":1}",
        "{at: {$gte: ISODate('2024-01-01')}, status: 1} | {\"status\":1,\"at\":1}",
        "{items: {$elemMatch: {sku: 5}}} | {\"items.sku\":1}",
        "{email: /^u1999/} | {\"email\":1}",
        "{filter: {customer: 7}, sort: {at: -1}, limit: 5} | {\"customer\":1,\"at\":1}",
        "{sort: {status: 1, at: -1}, limit: 5} | {\"status\":1,\"at\":-1}",
        "[{$match: {customer: 7}}, {$group: {_id: '$status', n: {$sum: 1}}}] | {\"customer\":1}",
        LOOKUP + " | {\"customer\":1}"
      })
  void theAdvisedIndexIsUsedAndThenNoneIsAdvised(String query, String keys) {
    for (boolean analyze : List.of(false, true)) {
      assertThat(explain(query, analyze).lines()).contains("db.orders.createIndex(" + keys + ")");
    }
    String name = database.getCollection("orders").createIndex(BsonDocument.parse(keys));
    assertThat(explain(query, false)).contains("no problem found").doesNotContain("createIndex");
    assertThat(explain(query, true))
        .contains("using " + name, "no problem found")
        .doesNotContain("createIndex", "COLLSCAN");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{_id: 5}",
        "{_id: {$gt: 19990}}",
        "{customer: {$in: [1, 2]}, at: {$lt: ISODate('2000-01-01')}}",
        "{filter: {customer: 7}, sort: {at: -1}, limit: 5}",
        "{sort: {_id: -1}, limit: 5}",
        "{$or: [{customer: 1}, {_id: 2}]}",
        "{status: {$gte: 1}}",
        "{}"
      })
  void noIndexIsAdvisedWhereOneServesOrNoneWouldHelp(String query) {
    database.getCollection("orders").createIndex(BsonDocument.parse("{customer: 1, at: 1}"));
    for (boolean analyze : List.of(false, true)) {
      assertThat(explain(query, analyze))
          .contains("no problem found")
          .doesNotContain("createIndex");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "{customer: 7, status: 1} | false | true",
        "[{$group: {_id: \"$status\"}}] | true | false"
      })
  void whatThePlanCannotShowIsNotCalledFineAndGetsNoIndex(
      String query, boolean unjudgedWith, boolean fineWith) {
    database.getCollection("orders").createIndex(BsonDocument.parse("{customer: 1, at: 1}"));
    assertThat(explain(query, unjudgedWith))
        .contains("not fully judged")
        .doesNotContain("createIndex", "no problem found");
    assertThat(explain(query, fineWith)).contains("no problem found").doesNotContain("createIndex");
  }

  @Test
  void anIndexThatIsDefeatedOrNarrowsLittleIsNamed() {
    run(
        database,
        "{createIndexes: 'orders', indexes: [{key: {email: 1}, name: 'by_email'}, {key: {status: 1}, name: 'by_status'}]}");
    assertThat(explain("{email: /1999@/}", false))
        .contains("a leading wildcard defeats the index by_email");
    assertThat(explain("{$expr: {$eq: [{$toUpper: '$email'}, 'U1']}}", false))
        .contains("a function defeats the index by_email");
    assertThat(explain("{status: 1, customer: 7}", true))
        .contains(
            "the index by_status leaves ~6667 rows of orders to fetch, and the filter keeps ~4 rows");
    assertThat(explain("{status: 1, customer: 7}", false))
        .contains(
            "the index by_status leaves", "db.orders.createIndex({\"status\":1,\"customer\":1})");
  }

  @Test
  void aRedundantIndexComesWithItsDrop() {
    run(
        database,
        "{createIndexes: 'orders', indexes: [{key: {customer: 1}, name: 'short'}, {key: {customer: 1, at: 1}, name: 'long'}]}");
    assertThat(client.call("diagnose", "topic", "indexes").ok())
        .contains("a prefix of long", "\ndb.orders.dropIndex(\"short\")");
    assertThat(client.call("diagnose", "topic", "storage").ok())
        .containsPattern("orders .*B, ~20000 rows")
        .contains("disk: ");
  }

  @Test
  void aCollectionScanInTheProfilerIsNamed() {
    run(database, "{profile: 2}");
    try {
      for (int customer = 0; customer < 3; customer++) {
        database
            .getCollection("orders")
            .find(Documents.doc("customer", customer))
            .into(new ArrayList<>());
      }
      client.call(MongoTestDatabase.aggregate("orders", "[{$sortByCount: '$status'}]")).ok();
      for (String topic : List.of("overview", "slow_queries")) {
        Answer answer = client.call("diagnose", "topic", topic);
        assertThat(answer.ok())
            .contains(
                "collection scan (COLLSCAN) of "
                    + database.getName()
                    + ".orders: 60000 documents examined in 3 calls",
                "\"customer\"");
        assertThat(answer.ok().lines())
            .noneMatch(line -> line.contains("collection scan") && line.contains("$sortByCount"));
        assertThat(answer.bytes()).isLessThan(2000);
      }
    } finally {
      run(database, "{profile: 0}");
    }
  }

  @Test
  void aRunningCollectionScanIsNamedAndIsThenFoundInTheLog() {
    long id =
        client.send(
            find(
                "orders",
                "{$expr: {$lt: [{$reduce: {input: {$range: ['$_id', 100000]}, initialValue: 0, in: {$add: ['$$value', 1]}}}, 0]}}"));
    try {
      await()
          .atMost(Duration.ofSeconds(25))
          .untilAsserted(
              () -> {
                Answer answer = client.call("diagnose", "topic", "activity");
                assertThat(answer.ok())
                    .contains(
                        "collection scan (COLLSCAN) of " + database.getName() + ".orders",
                        "db.killOp(");
                assertThat(answer.bytes()).isLessThan(2000);
              });
    } finally {
      client.cancel(id);
    }
    await()
        .atMost(Duration.ofSeconds(25))
        .untilAsserted(
            () ->
                assertThat(client.call("diagnose", "topic", "slow_queries").ok())
                    .contains("COLLSCAN", "$reduce", "the profiler is off"));
  }
}
