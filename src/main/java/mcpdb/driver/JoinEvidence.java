package mcpdb.driver;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import mcpdb.domain.call.Lease;
import mcpdb.domain.catalog.ArraySyntax;
import mcpdb.domain.catalog.JoinUse;

/** What a SQL engine adds to its catalog for finding joins. */
public interface JoinEvidence {
  /** Empty on an engine without arrays. */
  Optional<ArraySyntax> arrays();

  /** The joins of its views and recorded statements, as far as the account may read them. */
  List<JoinUse> uses(Lease lease);

  /** A SELECT of the first rows of a table; {@code columns} and {@code table} are SQL. */
  String firstRows(Lease lease, String columns, String table, int rows);

  /** A text as a string constant. */
  String literal(String text);

  /**
   * Runs work under a short time limit of its own: evidence is not worth more of the user's time,
   * or of the server's.
   */
  static <T> T briefly(Lease lease, Function<Lease, T> work) {
    int millis = (int) Math.min(2000, lease.remainingMillis() / 3 + 1);
    return lease.call().lease(lease.limits().withQueryTimeout(millis), Lease.Purpose.READ, work);
  }
}
