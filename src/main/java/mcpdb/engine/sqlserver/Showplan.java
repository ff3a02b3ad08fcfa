package mcpdb.engine.sqlserver;

import java.sql.ResultSet;
import java.sql.SQLException;
import mcpdb.domain.call.Lease;
import mcpdb.engine.jdbc.Read;

/** Collects the plans among a batch's results, and passes over the query's own rows. */
final class Showplan implements Read.Handler {
  private static final String COLUMN = "Microsoft SQL Server 2005 XML Showplan";

  private final Lease lease;
  private final boolean analyze;
  private String xml = "";

  Showplan(Lease lease, boolean analyze) {
    this.lease = lease;
    this.analyze = analyze;
  }

  /** The session option that makes the server send the plan. */
  String option() {
    return analyze ? "STATISTICS XML" : "SHOWPLAN_XML";
  }

  @Override
  public boolean take(ResultSet rows) throws SQLException {
    boolean isPlan = rows.getMetaData().getColumnLabel(1).equals(COLUMN);
    if (!isPlan && !analyze) {
      return false;
    }
    while (rows.next()) {
      lease.checkActive();
      String document = isPlan ? SqlServerCells.reader(rows.getMetaData(), 1).read(rows, 1) : null;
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
