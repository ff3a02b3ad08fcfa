package mcpdb.engine.mongodb;

import static mcpdb.engine.mongodb.MongoTestDatabase.aggregate;
import static mcpdb.engine.mongodb.MongoTestDatabase.find;
import static mcpdb.engine.mongodb.MongoTestDatabase.run;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import mcpdb.domain.error.ErrorKind;
import mcpdb.testing.McpClient;
import mcpdb.testing.Request;
import org.bson.BsonDocument;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** JavaScript is refused wherever a read would reach it. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class MongoViewsIT {
  private static final MongoTestDatabase SERVER = MongoTestDatabase.INSTANCE;

  private String url;
  private McpClient client;

  @BeforeAll
  void seed() {
    url =
        SERVER.create(
            "{insert: 'c', documents: [{_id: 1}]}",
            "{create: 'script', viewOn: 'c', pipeline: [{$set: {n: {$function: {body: 'function() { return 42; }', args: [], lang: 'js'}}}}]}",
            "{create: 'over', viewOn: 'script', pipeline: []}",
            "{create: 'joins', viewOn: 'c', pipeline: [{$lookup: {from: 'over', pipeline: [], as: 'a'}}]}",
            "{create: 'walks', viewOn: 'c', pipeline: [{$graphLookup: {from: 'script', startWith: 1, connectFromField: '_id', connectToField: '_id', as: 'a'}}]}",
            "{create: 'unites', viewOn: 'c', pipeline: [{$facet: {a: [{$unionWith: 'script'}]}}]}",
            "{create: 'plain', viewOn: 'c', pipeline: [{$set: {note: '$function'}}]}",
            "{create: 'twice', viewOn: 'plain', pipeline: [{$unionWith: {coll: 'plain'}}]}");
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
        "{$project: {a: {$_internalJsEmit: {eval: 'function() { emit(1, 2); }', this: '$$ROOT'}}}}",
        "{$group: {_id: 1, a: {$_internalJsReduce: {eval: 'function(k, v) { return 2; }', data: {k: 1, v: 1}}}}}"
      })
  void anInternalOperatorThatTheServerWouldRunIsRefusedAtAnyDepth(String stage) {
    assertThat(
            SERVER
                .open(url)
                .getCollection("c")
                .aggregate(List.of(BsonDocument.parse(stage)))
                .first())
        .containsKey("a");
    for (String pipeline :
        List.of(stage, "{$facet: {a: [{$unionWith: {coll: 'c', pipeline: [" + stage + "]}}]}}")) {
      assertThat(client.call(aggregate("c", pipeline)).error(ErrorKind.REFUSED))
          .contains("$_internalJs", "is internal");
    }
  }

  @ParameterizedTest
  @CsvSource({
    "script,view script",
    "over,view over → view script",
    "joins,view joins → view over → view script",
    "walks,view walks → view script",
    "unites,view unites → view script"
  })
  void noToolRunsAViewThatReachesJavaScript(String view, String chain) {
    String reason = chain + " → $function runs JavaScript";
    for (Request read :
        List.of(
            find(view, ""),
            aggregate(view, "[]"),
            aggregate("c", "[{$lookup: {from: '" + view + "', pipeline: [], as: 'a'}}]"),
            Request.of("sample_table", "table", view),
            Request.of("sample_table", "table", view, "profile", true),
            Request.of("explain_query", "table", view, "query", "{}", "analyze", true))) {
      assertThat(client.call(read).error(ErrorKind.REFUSED)).contains(reason);
    }
    assertThat(client.call("describe_table", "tables", view).ok())
        .contains("viewOn", reason)
        .doesNotContain("_id int");
  }

  @Test
  void aHarmlessViewRunsAndIsThenOneCommand() {
    assertThat(client.call(find("twice", "")).status()).startsWith("2 rows");
    run(SERVER.open(url), "{profile: 2}");
    client.call(find("twice", "")).ok();
    run(SERVER.open(url), "{profile: 0}");
    assertThat(
            SERVER
                .open(url)
                .getCollection("system.profile")
                .countDocuments(BsonDocument.parse("{appName: 'mcp-db-server'}")))
        .isOne();
  }

  @Test
  void aNameThatWasMissingIsJudgedOnceItIsAView() {
    client.call(find("late", "")).error(ErrorKind.NOT_FOUND);
    run(SERVER.open(url), "{create: 'late', viewOn: 'script', pipeline: []}");
    client.call(find("late", "")).error(ErrorKind.REFUSED);
  }

  @Test
  void aViewWhoseDefinitionIsHiddenStillRuns() {
    try (McpClient narrow =
        McpClient.start(
            McpClient.Mode.IN_PROCESS, Map.of("DB_URL", SERVER.narrowAccount(url, "script")))) {
      assertThat(narrow.call(find("script", "")).body()).contains("42");
    }
  }
}
