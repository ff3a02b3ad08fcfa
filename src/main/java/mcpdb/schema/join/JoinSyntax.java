package mcpdb.schema.join;

import java.util.List;
import mcpdb.domain.catalog.Table;

/** Writes joins in an engine's language. */
public interface JoinSyntax {
  /**
   * One table that is joined to an earlier one.
   *
   * @param kinds the values of which a polymorphic link's type column must have one; empty if they
   *     are not known
   */
  record Step(Link link, Table present, boolean toParent, List<String> kinds) {
    Table added() {
      return toParent ? link.parent() : link.child();
    }
  }

  default boolean canWrite(Link link) {
    return true;
  }

  /** What to know of a join through a SQL array. */
  default String arrayCaution() {
    return "";
  }

  /** Lines that run as they stand. */
  List<String> clause(Table first, List<Step> steps);

  /** A line that may stand in front of the clause. */
  String comment(String text);

  /** How to keep the rows whose key to these tables is missing. */
  String keepUnmatched(String tables);
}
