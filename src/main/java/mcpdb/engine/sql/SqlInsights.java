package mcpdb.engine.sql;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import mcpdb.domain.call.Lease;
import mcpdb.domain.catalog.Catalog;
import mcpdb.domain.catalog.CatalogRequest;
import mcpdb.domain.catalog.Column;
import mcpdb.domain.catalog.TableName;
import mcpdb.domain.health.Account;
import mcpdb.domain.health.IndexUse;
import mcpdb.domain.health.Observed;
import mcpdb.domain.health.Session;
import mcpdb.domain.health.StatementLoad;
import mcpdb.domain.health.StoredObject;
import mcpdb.domain.plan.Plan;
import mcpdb.domain.plan.QueryShape;
import mcpdb.driver.Diagnostics;
import mcpdb.driver.Explainer;
import mcpdb.engine.sql.Check.Topic;
import mcpdb.validation.sql.SqlStatement;
import mcpdb.validation.sql.SqlSyntax;

/** What one SQL engine can tell about its plans, its health and the account in use. */
public interface SqlInsights extends Diagnostics {
  SqlReader reader();

  /**
   * What each topic consists of, in order. An engine overrides a topic only if queries cannot tell
   * it.
   */
  List<Check> checks();

  /** Adds to a catalog what the engine's statements cannot give. */
  default Catalog complete(Lease lease, CatalogRequest request, Catalog raw) {
    return raw;
  }

  /**
   * The plan of a validated statement. It reaches the engine through {@link SqlReader#guarded}
   * alone.
   */
  Plan explain(Lease lease, SqlStatement statement, QueryShape shape, boolean analyze);

  /** As {@link Explainer#createIndex}, from a name, table and key list that are already quoted. */
  default Optional<String> createIndex(String name, String table, String keys) {
    return Optional.of("CREATE INDEX " + name + " ON " + table + " (" + keys + ");");
  }

  @Override
  default String dropIndex(TableName table, String index) {
    SqlSyntax syntax = reader().dialect().syntax();
    return "DROP INDEX " + syntax.quote(index) + " ON " + table.render(syntax::quote) + ";";
  }

  /**
   * What follows the column's name among that many keys of an index, where only its start can be
   * indexed.
   */
  default String keyLength(Column column, int keys) {
    return "";
  }

  Account account(Lease lease);

  @Override
  default Observed<Session> activity(Lease lease) {
    return run(lease, Topic.ACTIVITY, HealthRows::sessions);
  }

  @Override
  default Observed<Session> locks(Lease lease) {
    return run(lease, Topic.LOCKS, HealthRows::sessions);
  }

  @Override
  default Observed<StatementLoad> slowQueries(Lease lease) {
    return run(lease, Topic.SLOW_QUERIES, HealthRows::statements);
  }

  @Override
  default Observed<IndexUse> indexUse(Lease lease) {
    return run(lease, Topic.INDEXES, HealthRows::indexUse);
  }

  @Override
  default Observed<StoredObject> storage(Lease lease) {
    return run(lease, Topic.STORAGE, HealthRows::objects);
  }

  @Override
  default Observed<Void> replication(Lease lease) {
    return run(lease, Topic.REPLICATION, rows -> Observed.none());
  }

  private <T> Observed<T> run(Lease lease, Topic topic, Function<List<Row>, Observed<T>> items) {
    return Observed.all(
        checks().stream()
            .filter(check -> check.topic() == topic)
            .map(check -> check.run(reader(), lease, items)));
  }
}
