package mcpdb.driver;

import java.util.Set;
import java.util.function.Supplier;
import mcpdb.domain.Call;
import mcpdb.domain.RowSink;
import mcpdb.domain.TableName;

/** An engine that is queried in SQL. */
public interface SqlDriver extends DatabaseDriver, Explainer {
  /** Validates every statement, then runs them in one snapshot, each into a new sink. */
  void query(Call call, String sql, Supplier<RowSink> sinks);

  /** The names in the text that could be tables. */
  Set<TableName> namesIn(String sql);
}
