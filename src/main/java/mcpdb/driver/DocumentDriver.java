package mcpdb.driver;

import mcpdb.domain.Call;
import mcpdb.domain.RowSink;

/**
 * An engine that is queried with filters and pipelines. These arrive as the JSON or shell text that
 * the user gave; empty means none.
 */
public interface DocumentDriver extends DatabaseDriver, Explainer {
  /** The arguments of a find. */
  record Find(String collection, String filter, String projection, String sort, int skip) {}

  void find(Call call, Find find, RowSink sink);

  void aggregate(Call call, String collection, String pipeline, RowSink sink);
}
