package mcpdb.schema.join;

import java.util.List;
import mcpdb.domain.catalog.Table;

/** Writes joins in an engine's language. */
public interface JoinSyntax {
  /**
   * One table that is joined to an earlier one.
   *
   * @param kind the value that a polymorphic link's type column must have
   */
  record Step(Link link, Table present, boolean toParent, String kind) {
    Table added() {
      return toParent ? link.parent() : link.child();
    }
  }

  /** Lines that run as they stand. */
  List<String> clause(Table first, List<Step> steps);

  /** A line that may stand in front of the clause. */
  String comment(String text);

  /** How to keep the rows whose key to these tables is missing. */
  String keepUnmatched(String tables);
}
