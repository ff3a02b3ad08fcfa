package mcpdb.engine.sql;

import java.util.List;
import java.util.function.Function;
import mcpdb.domain.call.Lease;
import mcpdb.domain.catalog.TableName;
import mcpdb.domain.health.IndexUse;
import mcpdb.domain.health.Observed;
import mcpdb.domain.health.Session;
import mcpdb.domain.health.StatementLoad;
import mcpdb.domain.health.StoredObject;
import mcpdb.driver.Diagnostics;
import mcpdb.engine.sql.Check.Topic;
import mcpdb.validation.sql.SqlSyntax;

/** What one SQL engine can tell about its health. */
public interface SqlHealth extends Diagnostics {
  SqlReader reader();

  /**
   * What each topic consists of, in order. An engine overrides a topic only if queries cannot tell
   * it.
   */
  List<Check> checks();

  @Override
  default String dropIndex(TableName table, String index) {
    SqlSyntax syntax = reader().dialect().syntax();
    return "DROP INDEX " + syntax.quote(index) + " ON " + table.render(syntax::quote) + ";";
  }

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
