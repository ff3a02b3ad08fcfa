package mcpdb.domain.rows;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A result that is read once, a row at a time. It keeps no row that it has given out. */
public interface RowCursor {
  List<ResultColumn> columns();

  /** The next row, or null after the last. A null cell is SQL null. */
  @Nullable String @Nullable [] next();
}
