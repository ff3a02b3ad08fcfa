package mcpdb.driver;

import mcpdb.domain.call.Lease;
import mcpdb.domain.rows.RowSink;

/**
 * An engine that is queried with filters and pipelines. These arrive as the JSON or shell text that
 * the user gave; empty means none.
 */
public interface DocumentDriver extends DatabaseDriver, Explainer {
  /** The arguments of a find. */
  record Find(String collection, String filter, String projection, String sort, int skip) {}

  void find(Lease lease, Find find, RowSink sink);

  void aggregate(Lease lease, String collection, String pipeline, RowSink sink);
}
