package mcpdb.format.export;

import java.io.IOException;
import java.util.List;
import mcpdb.domain.rows.ResultColumn;
import org.jspecify.annotations.Nullable;

/** Writes rows in one format, and keeps none for long. It never closes its stream. */
interface TableWriter {
  /** Starts the result of the statement with this number, counted from 1. */
  void table(int number, List<String> names) throws IOException;

  /** A type is only what the engine declared: SQLite keeps any value in any column. */
  void row(@Nullable String[] cells, ResultColumn.Type[] types) throws IOException;

  /** Returns a remark for each way in which the file differs from what a reader may assume. */
  List<String> finish() throws IOException;
}
