package mcpdb.driver;

import java.util.List;
import mcpdb.domain.call.Lease;
import mcpdb.domain.catalog.JoinUse;

/** What a SQL engine adds to its catalog for finding joins. */
public interface JoinEvidence {
  /** The joins of its views and recorded statements, as far as the account may read them. */
  List<JoinUse> uses(Lease lease);

  /** A SELECT of the first rows of a table; {@code columns} and {@code table} are SQL. */
  String firstRows(Lease lease, String columns, String table, int rows);

  /** A text as a string constant. */
  String literal(String text);
}
