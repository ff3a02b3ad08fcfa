package mcpdb.engine.mongodb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import mcpdb.domain.catalog.CatalogRequest;
import mcpdb.domain.error.ErrorKind;
import mcpdb.testing.Calls;
import mcpdb.testing.Request;
import mcpdb.testing.Urls;
import mcpdb.testing.Waves;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class MongoRoundTripsIT {
  private static final MongoTestDatabase SERVER = MongoTestDatabase.INSTANCE;

  /** The header of a command, up to its name. Logins and heartbeats are left out. */
  private static final Pattern COMMAND =
      Pattern.compile("(?s).{12}\\xdd\\x07.{12}(?!hello|is[mM]aster|sasl|ping|endSessions)");

  private static String url;

  @BeforeAll
  static void fill() {
    url =
        SERVER.create(
            Stream.concat(
                    Stream.of(
                        MongoTestDatabase.fill("customers", 20, "{_id: '$n', name: 'Ada'}"),
                        MongoTestDatabase.fill(
                            "orders", 20, "{_id: '$n', customer_id: '$n', total: 5}"),
                        "{createIndexes: 'orders', indexes: [{key: {customer_id: -1}, name: 'by_customer', sparse: true}]}"),
                    IntStream.range(0, 8)
                        .mapToObj(i -> "{insert: 'other" + i + "', documents: [{_id: 1}]}"))
                .toArray(String[]::new));
  }

  private static Waves waves(String account) throws IOException {
    return new Waves(account, bytes -> COMMAND.matcher(bytes).lookingAt());
  }

  private static boolean listsIndexesAtOnce() {
    return SERVER
            .admin()
            .getDatabase("admin")
            .runCommand(Documents.doc("buildInfo", 1))
            .getList("versionArray", Integer.class)
            .get(0)
        >= 6;
  }

  @Test
  void readsThatDoNotDependOnOneAnotherGoSideBySide() throws IOException {
    try (Waves waves = waves(SERVER.account(url, "side", "['read']"))) {
      assertThat(waves.call(MongoTestDatabase.find("customers", "{_id: 1}"), 1, 1).ok())
          .contains("Ada");
      assertThat(waves.call(Request.of("search_schema", "text", "total"), 1, 1).ok())
          .contains("orders");
      assertThat(waves.call(MongoTestDatabase.find("orders", "{_id: 1}"), 1).ok())
          .contains("total");
      assertThat(
              waves
                  .call(
                      MongoTestDatabase.aggregate(
                          "orders",
                          "[{$lookup: {from: 'customers', localField: 'customer_id', foreignField: '_id', as: 'c'}}]"),
                      2)
                  .ok())
          .contains("Ada");
      assertThat(waves.call(Request.of("describe_table", "tables", "orders"), 2, 2).ok())
          .contains("by_customer", "20 rows");
      assertThat(waves.call(MongoTestDatabase.find("orders", "{totl: 5}"), 1, 2).ok())
          .contains("no document has the field totl", "total");
      assertThat(
              waves
                  .call(Request.of("explain_query", "table", "orders", "query", "{total: 5}"), 3, 2)
                  .ok())
          .contains("COLLSCAN");
      assertThat(waves.call(Request.of("sample_table", "table", "orders"), 2, 1).ok())
          .contains("total");
      assertThat(
              waves
                  .call(
                      MongoTestDatabase.aggregate("ordres", "[{$facet: {n: [{$count: 'n'}]}}]"),
                      1,
                      1)
                  .error(ErrorKind.NOT_FOUND))
          .contains("orders");
    }
  }

  @Test
  void theRequestsDoNotGrowWithTheCollections() throws IOException {
    assumeTrue(listsIndexesAtOnce(), "before version 6, each collection is asked for its indexes");
    try (Waves waves =
        waves(SERVER.account(url, "monitor", "['read', {role: 'clusterMonitor', db: 'admin'}]"))) {
      assertThat(
              waves
                  .call(Request.of("find_joins", "tables", List.of("orders", "customers")), 1, 2, 2)
                  .ok())
          .contains("$lookup");
      assertThat(waves.count(Request.of("diagnose"))).isEqualTo(10);
    }
    try (Waves waves = waves(SERVER.account(url, "plain", "['read']"))) {
      assertThat(waves.count(Request.of("diagnose"))).isEqualTo(12);
    }
  }

  @Test
  void indexesThatAreReadTogetherAreThoseThatEachCollectionLists() {
    String own =
        SERVER.create(
            "{createIndexes: 'a', indexes: [{key: {t: 'text'}, name: 't'}, {key: {k: 1, j: -1}, name: 'k', unique: true, partialFilterExpression: {k: {$gt: 1}}}, {key: {at: 1}, name: 'at', expireAfterSeconds: 9, hidden: true}]}",
            "{create: 'b', collation: {locale: 'fr'}}",
            "{createIndexes: 'b', indexes: [{key: {'$**': 1}, name: 'w'}, {key: {p: 1}, name: 'p', collation: {locale: 'simple'}}]}",
            "{create: 'c', capped: true, size: 4096}");
    try (MongoDriver driver = MongoTestDatabase.driver(Urls.target(own))) {
      assertThat(
              driver
                  .catalog(Calls.started(), CatalogRequest.all(CatalogRequest.Part.INDEXES))
                  .tables())
          .hasSize(3)
          .allSatisfy(
              table ->
                  assertThat(table.indexes())
                      .isNotEmpty()
                      .isEqualTo(
                          driver
                              .catalog(
                                  Calls.started(),
                                  CatalogRequest.named(
                                      List.of(table.name()), Set.of(CatalogRequest.Part.INDEXES)))
                              .tables()
                              .get(0)
                              .indexes()));
    }
  }
}
