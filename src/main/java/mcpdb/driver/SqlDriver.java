package mcpdb.driver;

import java.util.Set;
import java.util.function.Supplier;
import mcpdb.domain.call.Lease;
import mcpdb.domain.catalog.TableName;
import mcpdb.domain.rows.RowSink;

/** An engine that is queried in SQL. */
public interface SqlDriver extends DatabaseDriver, Explainer {
  /** Validates every statement, then runs them in one snapshot, each into a new sink. */
  void query(Lease lease, String sql, Supplier<RowSink> sinks);

  /** The names in the text that could be tables. */
  Set<TableName> namesIn(String sql);

  JoinEvidence joinEvidence();
}
