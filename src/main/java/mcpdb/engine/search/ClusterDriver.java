package mcpdb.engine.search;

import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import mcpdb.domain.call.Deferred;
import mcpdb.domain.call.Lease;
import mcpdb.domain.catalog.Catalog;
import mcpdb.domain.catalog.CatalogRequest;
import mcpdb.domain.catalog.Database;
import mcpdb.domain.catalog.Index;
import mcpdb.domain.catalog.Table;
import mcpdb.domain.catalog.TableName;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.health.Account;
import mcpdb.domain.rows.RowSink;
import mcpdb.domain.target.ConnectionTarget;
import mcpdb.driver.Diagnostics;
import mcpdb.driver.DriverSettings;
import mcpdb.driver.HarmlessNames;
import mcpdb.driver.Planner;
import mcpdb.driver.SearchDriver;
import mcpdb.validation.search.IndexNames;
import mcpdb.validation.search.SearchBody;

/** The driver for both products. */
final class ClusterDriver implements SearchDriver {
  /** A random draw scores every document, which only an index up to this size can afford. */
  private static final long MOST_SHUFFLED = 500_000;

  private final ConnectionTarget target;
  private final Cluster cluster;
  private final HarmlessNames<Scope> harmless = new HarmlessNames<>();

  ClusterDriver(ConnectionTarget target, DriverSettings settings) {
    this.target = target;
    this.cluster = new Cluster(target, settings);
  }

  @Override
  public String version(Lease lease) {
    return ((isOpenSearch() ? "OpenSearch " : "Elasticsearch ") + cluster.identity(lease).version())
        .strip();
  }

  @Override
  public List<Database> databases(Lease lease) {
    return List.of(
        new Database(
            cluster.identity(lease).name(),
            false,
            "the whole cluster; list_tables shows its indices"));
  }

  @Override
  public Catalog catalog(Lease lease, CatalogRequest request) {
    return new IndexCatalog(cluster, lease, request).read(harmless);
  }

  @Override
  public void search(Lease lease, String index, String body, Supplier<RowSink> sinks) {
    Search search = search(lease, index, body);
    if (harmless.isAging(search.index())) {
      new Deferred<>(lease, own -> Scope.renew(cluster, own, search.index(), harmless))
          .during(
              () -> {
                search.run(sinks);
                return true;
              });
    } else {
      search.run(sinks);
    }
  }

  @Override
  public void sample(Lease lease, Table table, boolean spread, RowSink sink) {
    boolean cheap = table.estimatedRows() >= 0 && table.estimatedRows() <= MOST_SHUFFLED;
    search(
            lease,
            table.name().name(),
            spread && cheap ? "{\"query\":{\"function_score\":{\"random_score\":{}}}}" : "")
        .sample(sink);
  }

  @Override
  public Planner planner(Lease lease, Tables tables) {
    return (query, index, analyze) -> {
      if (index.isEmpty()) {
        throw ToolException.invalid("on a search engine, explain_query needs table.");
      }
      return search(lease, index, query)
          .explain(analyze, () -> tables.find(List.of(TableName.of(IndexNames.check(index)))));
    };
  }

  private Search search(Lease lease, String index, String body) {
    String names = IndexNames.check(index);
    SearchBody checked = SearchBody.check(body);
    return new Search(
        cluster, lease, names, checked, Scope.of(cluster, lease, names, checked, harmless));
  }

  @Override
  public Optional<String> createIndex(Table table, List<Index.Key> keys) {
    return Optional.empty();
  }

  @Override
  public Diagnostics diagnostics() {
    return new ClusterDiagnostics(cluster);
  }

  @Override
  public Account account(Lease lease) {
    return isOpenSearch()
        ? Accounts.openSearch(cluster, lease)
        : Accounts.elasticsearch(cluster, lease);
  }

  private boolean isOpenSearch() {
    return target.engine().equals(SearchEngine.OPENSEARCH);
  }

  @Override
  public void warmUp(Lease lease) {
    SearchBody.check("{\"size\":0}");
    // One login first, so that a wrong password is tried only once.
    cluster.identity(lease);
    Deferred.inEveryLane(lease, cluster::identity);
  }

  @Override
  public void close() {
    cluster.close();
  }
}
