package mcpdb.driver;

import java.util.function.Supplier;
import mcpdb.domain.call.Lease;
import mcpdb.domain.rows.RowSink;

/** An engine that is queried with a search body. */
public interface SearchDriver extends DatabaseDriver, Explainer {
  /** Runs a search. {@code body} is JSON, or empty. Hits and aggregations each take a new sink. */
  void search(Lease lease, String index, String body, Supplier<RowSink> sinks);
}
