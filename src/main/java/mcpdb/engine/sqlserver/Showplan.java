package mcpdb.engine.sqlserver;

import mcpdb.domain.rows.RowCursor;
import mcpdb.engine.sql.Read;
import org.jspecify.annotations.Nullable;

/** Collects the plans among a batch's results, and passes over the query's own rows. */
final class Showplan implements Read.Handler {
  private static final String COLUMN = "Microsoft SQL Server 2005 XML Showplan";

  private final boolean analyze;
  private String xml = "";

  Showplan(boolean analyze) {
    this.analyze = analyze;
  }

  @Override
  public boolean take(RowCursor rows) {
    boolean isPlan = rows.columns().get(0).name().equals(COLUMN);
    if (!isPlan && !analyze) {
      return false;
    }
    for (@Nullable String[] cells = rows.next(); cells != null; cells = rows.next()) {
      String document = isPlan ? cells[0] : null;
      // The query's own plan comes after those of the functions that it calls.
      if (document != null && (xml.isEmpty() || document.contains("<QueryPlan"))) {
        xml = document;
      }
    }
    return true;
  }

  /** Empty if the server sent none. */
  String xml() {
    return xml;
  }
}
