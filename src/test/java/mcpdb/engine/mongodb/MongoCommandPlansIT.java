package mcpdb.engine.mongodb;

import static org.assertj.core.api.Assertions.assertThat;

import com.mongodb.client.MongoDatabase;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import mcpdb.domain.error.ErrorKind;
import mcpdb.testing.Advised;
import mcpdb.testing.McpClient;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Plans of commands as the server prints them. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class MongoCommandPlansIT {
  private static final MongoTestDatabase SERVER = MongoTestDatabase.INSTANCE;
  private static final String ADVICE = "db.orders.createIndex({\"customer\":1})";
  private McpClient client;
  private MongoDatabase database;
  private String url;

  @BeforeAll
  void seed() {
    url =
        SERVER.create(
            MongoTestDatabase.fill(
                "orders",
                12_000,
                "{_id: '$n', customer: {$mod: ['$n', 2000]}, find: 'x', note: 'kept', name: {$concat: ['u', {$toString: '$n'}]}, tags: ['$n'], roles: [{id: '$n'}]}"),
            MongoTestDatabase.fill("customers", 20, "{_id: '$n'}"));
    database = SERVER.open(url);
    client = McpClient.start(McpClient.Mode.IN_PROCESS, Map.of("DB_URL", url));
  }

  @AfterAll
  void close() {
    if (client != null) {
      client.close();
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{\"find\": \"orders\", \"filter\": {\"customer\": 7}, \"$db\": \"shop\", \"lsid\": {}}",
        "{aggregate: 'orders', pipeline: [{$match: {customer: 7}}], cursor: {}}",
        "{find: 'orders', filter: {$expr: {$eq: ['$customer', 7]}}}",
        "{count: 'orders', query: {customer: 7}}",
        "{distinct: 'orders', key: 'note', query: {customer: 7}}",
        "{findAndModify: 'orders', query: {customer: 7}, remove: true}",
        "{update: 'orders', updates: [{q: {customer: 7}, u: {$set: {note: 'lost'}}, multi: true}]}",
        "{delete: 'orders', deletes: [{q: {customer: 7}, limit: 0}]}",
        "remove shop.orders {\"q\":{\"customer\":7},\"limit\":0}",
        "{aggregate: 'customers', pipeline: [{$lookup: {from: 'orders', let: {c: '$_id'}, pipeline: [{$match: {$expr: {$eq: ['$customer', '$$c']}}}], as: 'o'}}]}"
      })
  void aCommandGetsAnIndexOnItsFilterAndChangesNothing(String command) {
    for (boolean analyze : List.of(false, true)) {
      assertThat(
              client
                  .call("explain_query", "query", command, "analyze", analyze)
                  .ok()
                  .lines()
                  .filter(line -> line.startsWith("db.")))
          .containsExactly(ADVICE);
    }
    assertThat(database.getCollection("orders").countDocuments(Documents.doc("note", "kept")))
        .isEqualTo(12_000);
    database.getCollection("orders").createIndex(Documents.doc("customer", 1));
    try {
      assertThat(client.call("explain_query", "query", command, "analyze", true).ok())
          .contains("using customer_1", "no problem found");
    } finally {
      database.getCollection("orders").dropIndexes();
    }
  }

  @Test
  void aFilterOnAFieldThatIsNamedLikeACommandStaysAFilter() {
    assertThat(client.call("explain_query", "table", "orders", "query", "{find: 'y'}").ok())
        .contains("createIndex({\"find\":1})");
  }

  @Test
  void aRecordedCommandLeadsToItsIndexByItsIdAlsoUnderMasks() {
    MongoTestDatabase.run(database, "{profile: 2}");
    try (McpClient masked =
        McpClient.start(
            McpClient.Mode.IN_PROCESS, Map.of("DB_URL", url, "DB_MASK", "customers.email"))) {
      database
          .getCollection("orders")
          .find(Documents.doc("customer", 1234))
          .limit(3)
          .into(new ArrayList<>());
      for (McpClient each : List.of(client, masked)) {
        assertThat(
                each.call(
                        "explain_query",
                        "query_id",
                        Advised.id(each.call("diagnose", "topic", "slow_queries").ok(), "customer"))
                    .ok())
            .contains(ADVICE)
            .matches(reply -> reply.contains("1234") == each.equals(client));
        assertThat(each.call("diagnose", "topic", "indexes").ok()).contains(ADVICE);
      }
    } finally {
      MongoTestDatabase.run(database, "{profile: 0}");
    }
  }

  private String analyze(String command) {
    return client.call("explain_query", "query", command, "analyze", true).ok();
  }

  @Test
  void aWriteWithoutItsFilterIsNotPlanned() {
    assertThat(
            client
                .call("explain_query", "query", "{\"delete\":\"orders\"}")
                .error(ErrorKind.INVALID_ARGUMENT))
        .contains("was not recorded");
  }

  @Test
  void aDeepSkipGetsKeysetPaging() {
    assertThat(analyze("{find: 'orders', sort: {_id: 1}, skip: 11000, limit: 10}"))
        .contains("keyset paging");
  }

  @Test
  void anIndexHoldsOneArrayAtMost() {
    assertThat(analyze("{find: 'orders', filter: {tags: 5, 'roles.id': 5, customer: 5}}"))
        .contains("createIndex({\"tags\":1,\"customer\":1})");
  }

  @Test
  void anOrdinaryIndexServesNeitherACollationNorAPatternThatIgnoresCase() {
    database.getCollection("orders").createIndex(Documents.doc("name", 1));
    try {
      assertThat(analyze("{find: 'orders', filter: {name: {$regex: '^U5555', $options: 'i'}}}"))
          .contains("WARNING", "lower-case copy");
      String collation = "collation: {locale: 'en', strength: 2}}";
      List<String> commands =
          List.of(
              "{find: 'orders', filter: {name: 'U5'}, " + collation,
              "{aggregate: 'orders', pipeline: [{$match: {name: 'U5'}}], " + collation);
      String options =
          "\"name\":\"name_collation_en_2\",\"collation\":{\"locale\":\"en\",\"strength\":2}";
      commands.forEach(
          command ->
              assertThat(analyze(command)).contains("createIndex({\"name\":1},{" + options + "})"));
      MongoTestDatabase.run(
          database, "{createIndexes: 'orders', indexes: [{key: {name: 1}, " + options + "}]}");
      commands.forEach(
          command ->
              assertThat(analyze(command))
                  .contains("using name_collation_en_2", "no problem found"));
    } finally {
      database.getCollection("orders").dropIndexes();
    }
  }
}
