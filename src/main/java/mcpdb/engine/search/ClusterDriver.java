package mcpdb.engine.search;

import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import mcpdb.domain.Account;
import mcpdb.domain.Call;
import mcpdb.domain.Catalog;
import mcpdb.domain.CatalogRequest;
import mcpdb.domain.ConnectionTarget;
import mcpdb.domain.Database;
import mcpdb.domain.Index;
import mcpdb.domain.Plan;
import mcpdb.domain.RowSink;
import mcpdb.domain.Table;
import mcpdb.driver.Diagnostics;
import mcpdb.driver.SearchDriver;
import mcpdb.validation.search.IndexNames;
import mcpdb.validation.search.SearchBody;

/** The driver for both products. */
final class ClusterDriver implements SearchDriver {
  /** A random draw scores every document, which only an index up to this size can afford. */
  private static final long MOST_SHUFFLED = 500_000;

  private final ConnectionTarget target;
  private final Cluster cluster;

  ClusterDriver(ConnectionTarget target) {
    this.target = target;
    this.cluster = new Cluster(target);
  }

  @Override
  public String version(Call call) {
    return ((isOpenSearch() ? "OpenSearch " : "Elasticsearch ") + cluster.identity(call).version())
        .strip();
  }

  @Override
  public List<Database> databases(Call call) {
    return List.of(
        new Database(
            cluster.identity(call).name(),
            false,
            "the whole cluster; list_tables shows its indices"));
  }

  @Override
  public Catalog catalog(Call call, CatalogRequest request) {
    return new IndexCatalog(cluster, call, request).read();
  }

  @Override
  public void search(Call call, String index, String body, Supplier<RowSink> sinks) {
    search(call, index, body).run(sinks);
  }

  @Override
  public void sample(Call call, Table table, boolean spread, RowSink sink) {
    boolean cheap = table.estimatedRows() >= 0 && table.estimatedRows() <= MOST_SHUFFLED;
    search(
            call,
            table.name().name(),
            spread && cheap ? "{\"query\":{\"function_score\":{\"random_score\":{}}}}" : "")
        .sample(sink);
  }

  @Override
  public Plan explain(Call call, String query, String table, boolean analyze) {
    return new SearchPlans(search(call, table, query)).explain(analyze);
  }

  private Search search(Call call, String index, String body) {
    return new Search(cluster, call, IndexNames.check(index), SearchBody.check(body));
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
  public Account account(Call call) {
    return isOpenSearch()
        ? Accounts.openSearch(cluster, call)
        : Accounts.elasticsearch(cluster, call);
  }

  private boolean isOpenSearch() {
    return target.engine().equals(SearchEngine.OPENSEARCH);
  }

  @Override
  public void warmUp(Call call) {
    SearchBody.check("{\"size\":0}");
    cluster.identity(call);
  }

  @Override
  public void close() {
    cluster.close();
  }
}
