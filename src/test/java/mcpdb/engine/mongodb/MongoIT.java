package mcpdb.engine.mongodb;

import static java.util.stream.Collectors.joining;
import static mcpdb.engine.mongodb.MongoTestDatabase.aggregate;
import static mcpdb.engine.mongodb.MongoTestDatabase.fill;
import static mcpdb.engine.mongodb.MongoTestDatabase.find;
import static mcpdb.engine.mongodb.MongoTestDatabase.run;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import mcpdb.contract.EngineContract;
import mcpdb.domain.call.Lease;
import mcpdb.domain.call.Limits;
import mcpdb.domain.catalog.CatalogRequest;
import mcpdb.domain.error.ErrorKind;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.health.Account;
import mcpdb.json.Json;
import mcpdb.testing.Answer;
import mcpdb.testing.Calls;
import mcpdb.testing.McpClient;
import mcpdb.testing.Request;
import mcpdb.testing.Urls;
import org.bson.BsonDocument;
import org.junit.jupiter.api.Test;

class MongoIT extends EngineContract {
  private static final String ID = "65e1a0000000000000000001";
  private static final String ORDERS =
      "{insert: 'orders', documents: [{_id: ObjectId('"
          + ID
          + "'), placedAt: ISODate('2024-03-01T00:00:00Z'), total: NumberDecimal('19.99'), code: '42', qty: 2, address: {city: 'Oslo'}, items: [{sku: 'a'}]}, {qty: null, tags: ['x', 1], byDay: {'2024-03-01': 1, '2024-03-02': 2}}]}";

  @Override
  public MongoTestDatabase database() {
    return MongoTestDatabase.INSTANCE;
  }

  private Answer call(String url, Request request) {
    return client().call(request.with("database", Urls.target(url).database()));
  }

  @Test
  void everyPrintedValueFindsItsOwnDocumentWhenPastedIntoAFilter() {
    List<String> stored =
        List.of(
            "NumberLong('9007199254740993')",
            "NumberLong('9007199254740992')",
            "NumberLong('-9223372036854775808')",
            "NumberLong(7)",
            "0.1",
            "0.30000000000000004",
            "2e23",
            "1.2345678901234567e18",
            "4.9e-324",
            "NaN",
            "-Infinity",
            "NumberDecimal('0.1')",
            "NumberDecimal('12345678901234567890.123')",
            "ISODate('2024-03-10T02:30:00.123Z')",
            "{$date: {$numberLong: '-1'}}",
            "{$date: {$numberLong: '253402300800000'}}",
            "ObjectId('" + ID + "')",
            "UUID('00112233-4455-6677-8899-aabbccddeeff')",
            "BinData(3, 'ABEiM0RVZneImaq7zN3u/w==')",
            "{$binary: {base64: 'AP8=', subType: '80'}}",
            "{$timestamp: {t: 1700000000, i: 2}}",
            "/^never\\/\"$/i",
            "{$minKey: 1}",
            "{$maxKey: 1}",
            "{$code: 'f()'}",
            "'用户 \\\"\\\\ \\n \\u0000 😀'",
            "''",
            "null",
            "true",
            "{a: [1, {b: 2.5}], c: {}}",
            "{$ref: 'people', $id: 1}");
    String url =
        database()
            .create(
                IntStream.range(0, stored.size())
                    .mapToObj(i -> "{_id: " + i + ", v: " + stored.get(i) + "}")
                    .collect(joining(",", "{insert: 'values', documents: [", "]}")));
    List<String> lines = call(url, find("values", "")).body().lines().toList();
    assertThat(lines)
        .hasSameSizeAs(stored)
        .contains(
            "{\"_id\":0,\"v\":{\"$numberLong\":\"9007199254740993\"}}",
            "{\"_id\":3,\"v\":7}",
            "{\"_id\":6,\"v\":{\"$numberDouble\":\"2.0E23\"}}",
            "{\"_id\":13,\"v\":{\"$date\":\"2024-03-10T02:30:00.123Z\"}}");
    for (String line : lines) {
      String filter = "{" + line.substring(line.indexOf("\"v\""));
      assertThat(call(url, find("values", filter)).body()).isEqualTo(line);
      assertThat(call(url, find("values", "").with("filter", Json.parse(filter))).body())
          .isEqualTo(line);
    }
    assertThat(call(url, find("values", "").with("filter", Map.of("v", 9007199254740993L))).body())
        .isEqualTo(lines.get(0));
    assertThat(call(url, find("values", "{v: 12345678901234567890.123}")).body())
        .isEqualTo(lines.get(12));
  }

  @Test
  void aFindIsProjectedSortedAndPaged() {
    assertThat(
            client()
                .call(
                    find("big", "{_id: {$lt: 10}}")
                        .with("projection", "{label: 0}")
                        .with("sort", "{_id: -1}")
                        .with("skip", 2)
                        .with("limit", 2))
                .ok())
        .startsWith("{\"_id\":7}\n{\"_id\":6}\n\n")
        .contains("more rows exist");
    assertThat(client().call(aggregate("people", "{$count: 'n'}")).body()).isEqualTo("{\"n\":2}");
    assertThat(client().call(find("people", "{name: {$eqq: 1}}")).error(ErrorKind.QUERY_FAILED))
        .contains("$eqq", "[BadValue 2]");
  }

  @Test
  void aReadIsOneCommandAndLeavesNoCursor() {
    String url = database().create(fill("c", 3000, "{_id: '$n'}"));
    // The first read of a name asks whether it is a view.
    call(url, find("c", "")).ok();
    run(database().open(url), "{profile: 2}");
    call(url, find("c", "").with("limit", 1000)).ok();
    call(url, aggregate("c", "[]").with("limit", 1000)).ok();
    assertThat(
            database()
                .open(url)
                .getCollection("system.profile", BsonDocument.class)
                .find(BsonDocument.parse("{appName: 'mcp-db-server'}"))
                .into(new ArrayList<>()))
        .hasSize(2)
        .allSatisfy(
            entry -> {
              assertThat(entry.getBoolean("cursorExhausted").getValue()).isTrue();
              assertThat(entry.getDocument("command")).containsKey("maxTimeMS");
            });
  }

  @Test
  void aCursorIsClosedWhenTheReplyFillsUp() {
    String url = database().create(fill("c", 500, "{_id: '$n', numbers: {$range: [0, 10000]}}"));
    assertThat(call(url, find("c", "").with("limit", 1000)).status()).contains("more rows exist");
    assertThat(database().operations("ns", Urls.target(url).database() + ".c")).isEmpty();
  }

  @Test
  void manyReadsOfTheLargestDocumentsAtOnceFitTheHeap() {
    Request read = database().hugeReads().get(0);
    List<Long> calls = IntStream.range(0, 6).mapToObj(i -> client().send(read)).toList();
    assertThat(calls)
        .allSatisfy(id -> assertThat(client().answer(id).status()).startsWith("3 rows"));
    assertThat(client().call("describe_table", "tables", "huge").ok()).contains("text string");
    assertThat(client().call("search_schema", "text", "text").ok()).contains("huge,text,string");
  }

  @Test
  void aMisspeltDatabaseOrJoinedCollectionDoesNotPassForAnEmptyOne() {
    String url = database().create(ORDERS);
    String name = Urls.target(url).database();
    assertThat(client().call("list_tables", "database", name + "x").error(ErrorKind.CANNOT_CONNECT))
        .contains("does not exist", "Closest: " + name);
    assertThat(
            client()
                .call(find("orders", "").with("database", name + "x"))
                .error(ErrorKind.CANNOT_CONNECT))
        .contains("does not exist");
    String join = "[{$lookup: {from: 'FROM', localField: 'qty', foreignField: 'qty', as: 'o'}}]";
    assertThat(call(url, aggregate("orders", join.replace("FROM", "ordres"))).status())
        .contains("there is no collection ordres");
    assertThat(call(url, aggregate("orders", join.replace("FROM", "orders"))).status())
        .endsWith(name);
  }

  @Test
  void anEmptyResultSaysWhy() {
    String url =
        database()
            .create(
                ORDERS,
                "{create: 'nothing'}",
                fill("grown", 200, "{_id: '$n'}"),
                "{insert: 'grown', documents: [{added: 1}]}");
    Map.of(
            "{_id: '" + ID + "'}",
            "_id holds objectId values, but the filter gives a string: write {\"$oid\":\""
                + ID
                + "\"}",
            "{placedAt: {$gte: '2024-01-01'}}",
            "write {\"$date\":\"2024-01-01\"}",
            "{total: 19.99}",
            "write {\"$numberDecimal\":\"19.99\"}",
            "{code: {$in: [42]}}",
            "write \"42\"",
            "{$or: [{qty: '2'}]}",
            "leave out the quotes",
            "{'adress.city': 'Oslo'}",
            "no document has the field adress.city. Closest: address.city",
            "{items: {$elemMatch: {SKU: 'a'}}}",
            "Closest: items.sku")
        .forEach(
            (filter, reason) -> {
              assertThat(call(url, find("orders", filter)).ok())
                  .startsWith("0 rows")
                  .contains(reason);
              assertThat(
                      call(url, aggregate("orders", "[{$match: " + filter + "}, {$count: 'n'}]"))
                          .ok())
                  .contains(reason, "count is 0");
            });
    assertThat(call(url, find("orders", "{'items.0.sku': 'b', qty: 3.5}")).ok())
        .endsWith(Urls.target(url).database());
    assertThat(call(url, find("grown", "{added: 2}")).ok()).endsWith(Urls.target(url).database());
    assertThat(call(url, find("nothing", "")).ok()).contains("nothing is empty");
    assertThat(call(url, find("Order", "")).error(ErrorKind.NOT_FOUND)).contains("Closest: orders");
    assertThat(
            call(
                    url,
                    aggregate(
                        "grown",
                        "[{$lookup: {from: 'ordres', localField: 'a', foreignField: 'b', as: 'o'}}, {$unwind: '$o'}]"))
                .error(ErrorKind.NOT_FOUND))
        .contains("Closest: orders");
  }

  @Test
  void describeShowsNestedFieldsPresenceIndexesAndTheValidator() {
    String url =
        database()
            .create(
                "{create: 'orders', validator: {$jsonSchema: {description: '订单表', properties: {code: {bsonType: 'string', description: 'voucher'}, note: {bsonType: 'string'}}}}}",
                ORDERS,
                "{createIndexes: 'orders', indexes: [{key: {code: 1, qty: -1}, name: 'by_code', unique: true, partialFilterExpression: {qty: {$gt: 0}}}, {key: {placedAt: 1}, name: 'ttl', expireAfterSeconds: 1700000000}, {key: {'address.city': 'text'}, name: 'words'}]}",
                "{create: 'recent', viewOn: 'orders', pipeline: [{$project: {qty: 1}}]}",
                "{create: 'readings', timeseries: {timeField: 'at'}}",
                "{insert: 'readings', documents: [{at: ISODate('2024-03-01T00:00:00Z'), volts: 1.5}]}",
                "{insert: 'fs.files 文', documents: [{a: 1}]}");
    assertThat(
            call(
                    url,
                    Request.of(
                        "describe_table",
                        "tables",
                        List.of("orders", "recent", "readings", "fs.files 文")))
                .ok())
        .contains(
            "collection orders (~2 rows) -- 订单表",
            "  _id objectId\n",
            "address.city string in 50%",
            "items array<object>",
            "items.sku string",
            "qty int|null\n",
            "tags array<int|string>",
            "byDay.* int",
            "code string in 50% -- voucher",
            "note string declared only",
            "unique by_code (code, qty desc) where {\"qty\":{\"$gt\":0}}",
            "expireAfterSeconds=1700000000",
            "words (address.city) using text",
            "validator: {\"$jsonSchema\"",
            "view recent",
            "viewOn: orders",
            "time series readings",
            "volts double",
            "collection fs.files 文");
    assertThat(call(url, Request.of("search_schema", "text", "订单")).cell()).isEqualTo("orders");
    assertThat(call(url, Request.of("search_schema", "text", "volts")).cell())
        .isEqualTo("readings");
    assertThat(call(url, Request.of("diagnose", "topic", "indexes")).ok())
        .contains("index words on orders")
        .doesNotContain("ttl", "by_code", "NOT CHECKED");
    assertThat(client().call("sample_table", "table", "big", "profile", true).status())
        .contains("estimates from a sample");
  }

  @Test
  void searchingManyCollectionsTakesNoCommandForEach() {
    String url =
        database()
            .create(
                IntStream.range(0, 120)
                    .mapToObj(
                        i -> "{insert: 'c" + i + "', documents: [{nested: {field" + i + ": 1}}]}")
                    .toArray(String[]::new));
    List<String> sent = new ArrayList<>();
    Lease call = Calls.traced(sent);
    try (MongoDriver driver = MongoTestDatabase.driver(Urls.target(url))) {
      assertThat(driver.catalog(call, CatalogRequest.all(CatalogRequest.Part.COLUMNS)).tables())
          .hasSize(120)
          .allSatisfy(
              table -> {
                assertThat(table.estimatedRows()).isOne();
                assertThat(table.column("nested.field" + table.name().name().substring(1)))
                    .isPresent();
              });
    }
    assertThat(sent).hasSize(5);
  }

  @Test
  void anAccountKeepsLoggingInAtItsOwnDatabaseAfterASwitch() {
    String other = Urls.target(database().create(ORDERS)).database();
    try (McpClient client =
        McpClient.start(
            McpClient.Mode.IN_PROCESS,
            Map.of(
                "DB_URL",
                database()
                    .account(
                        database().url(),
                        "roamer",
                        "['read', {role: 'read', db: '" + other + "'}]")))) {
      client.call("use_database", "database", other).ok();
      assertThat(client.call(find("orders", "{qty: 2}")).ok()).contains("Oslo");
      assertThat(
              client.call("use_database", "database", other + "x").error(ErrorKind.CANNOT_CONNECT))
          .contains("Closest: " + other);
      client
          .call(find("orders", "").with("database", "a/b?authSource=admin"))
          .error(ErrorKind.CANNOT_CONNECT);
      assertThat(
              client
                  .call(find("secret", "").with("database", "config"))
                  .error(ErrorKind.QUERY_FAILED))
          .contains("not authorized on config", "[Unauthorized 13]");
      assertThat(client.call("diagnose").ok())
          .contains(
              "createRole({role:\"mcp_monitor\"",
              "grantRolesToUser(\"roamer\",[{\"role\":\"mcp_monitor\"");
    }
  }

  @Test
  void anAccountWithRightsOnOneCollectionBrowsesIt() {
    String url = database().create(ORDERS, "{create: 'hidden'}");
    try (McpClient client =
        McpClient.start(
            McpClient.Mode.IN_PROCESS, Map.of("DB_URL", database().narrowAccount(url, "orders")))) {
      assertThat(client.call("list_tables").rows())
          .containsExactly(List.of("orders", "collection", "?", ""));
      assertThat(client.call("describe_table", "tables", "orders").ok())
          .contains("address.city", "may not list the indexes");
    }
  }

  @Test
  void aUrlWithoutADatabaseOrALoginSaysWhatIsMissing() {
    try (McpClient client =
        McpClient.start(
            McpClient.Mode.IN_PROCESS,
            Map.of(
                "DB_URL",
                Urls.withDatabase(database().url(), ""),
                "DB_URL_NOBODY",
                "mongodb://" + Urls.target(database().url()).address() + "/shop"))) {
      assertThat(client.call("list_databases").ok())
          .contains(Urls.target(database().url()).database());
      assertThat(client.call("list_tables").error(ErrorKind.INVALID_ARGUMENT))
          .contains("use_database");
      assertThat(
              client.call("use_connection", "connection", "nobody").error(ErrorKind.CANNOT_CONNECT))
          .contains("names no user");
    }
  }

  @Test
  void theAdvisedAccountHasNoExcessRightAndCanCheckEverything() {
    assertThat(account(database().url()))
        .satisfies(
            root -> {
              assertThat(root.superuser()).isTrue();
              assertThat(root.excessRights()).contains("write documents");
            });
    assertThat(account(database().url()).credentialStores())
        .contains("admin.system.users", "usersInfo");
    String[] statements =
        account(database().url())
            .leastPrivilege()
            .replace("mcp_monitor", "advised_monitor")
            .split("createUser", -1);
    String role =
        statements[0].substring(statements[0].indexOf('{'), statements[0].lastIndexOf('}') + 1);
    MongoTestDatabase.run(
        database().admin().getDatabase("admin"), role.replace("{role:", "{createRole:"));
    String advised = statements[1];
    String url =
        database()
            .account(
                database().url(),
                "advised",
                advised.substring(advised.indexOf('['), advised.lastIndexOf(']') + 1));
    assertThat(account(url).superuser()).isFalse();
    assertThat(account(url).excessRights()).isEmpty();
    assertThat(account(url).credentialStores()).isEmpty();
    assertThat(
            account(
                    database()
                        .account(database().url(), "backs_up", "[{role: 'backup', db: 'admin'}]"))
                .credentialStores())
        .contains("admin.system.users");
    assertThat(
            account(
                    database()
                        .account(
                            database().url(),
                            "reads_all",
                            "[{role: 'readAnyDatabase', db: 'admin'}]"))
                .credentialStores())
        .isEmpty();
    try (McpClient client = McpClient.start(McpClient.Mode.IN_PROCESS, Map.of("DB_URL", url))) {
      assertThat(client.call("diagnose").ok()).doesNotContain("NOT CHECKED");
    }
  }

  @Test
  void anAnalysedRunThatFailsIsNoPlan() {
    assertThat(
            client()
                .call(
                    "explain_query",
                    "table",
                    "big",
                    "query",
                    "{$expr: {$divide: [1, '$_id']}}",
                    "analyze",
                    true)
                .error(ErrorKind.QUERY_FAILED))
        .contains("divide by zero");
  }

  @Test
  void aStatementPastItsTimeIsStoppedByTheServerItself() {
    try (MongoDriver driver = MongoTestDatabase.driver(Urls.target(database().url()))) {
      Limits brief = Limits.DEFAULT.withQueryTimeout(500);
      String filter = Json.text(database().slowRead().orElseThrow().arguments().get("filter"));
      assertThatThrownBy(
              () ->
                  driver
                      .planner(Calls.unwatched(brief), names -> Map.of())
                      .explain(filter, "big", true))
          .isInstanceOfSatisfying(
              ToolException.class, e -> assertThat(e.kind()).isEqualTo(ErrorKind.TIMED_OUT));
      assertThatThrownBy(
              () ->
                  MongoPlans.ask(
                      driver.commands(Calls.unwatched(brief)), Query.any("big", filter), true))
          .isInstanceOfSatisfying(
              ToolException.class, e -> assertThat(e.kind()).isEqualTo(ErrorKind.TIMED_OUT));
      await().until(() -> database().operations("command.explain.find", "big").isEmpty());
    }
  }

  private static Account account(String url) {
    try (MongoDriver driver = MongoTestDatabase.driver(Urls.target(url))) {
      driver.warmUp(Calls.started());
      return driver.account(Calls.started());
    }
  }
}
