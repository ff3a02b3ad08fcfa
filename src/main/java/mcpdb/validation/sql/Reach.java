package mcpdb.validation.sql;

import java.util.List;
import java.util.Map;
import java.util.Set;
import mcpdb.domain.catalog.TableName;
import mcpdb.domain.text.Texts;

/**
 * All that a statement reaches, through views and functions.
 *
 * @param tables each name that stands as a table, with the names in the texts that read it. Its
 *     columns in use are among those, unless {@code *} is.
 * @param functions the database's own that may run
 * @param filtered the tables of which row security holds rows back
 * @param unread whether something may run whose body was not judged, so that the session is in
 *     doubt afterwards
 */
public record Reach(
    Map<TableName, Set<String>> tables,
    Set<TableName> functions,
    Set<TableName> filtered,
    boolean unread) {
  public static final Reach NOTHING = new Reach(Map.of(), Set.of(), Set.of(), false);

  public boolean mayRunFunctions() {
    return unread || !functions.isEmpty();
  }

  /** For the status line. */
  public List<String> notes() {
    return filtered.isEmpty()
        ? List.of()
        : List.of(
            "row security filters "
                + Texts.some(filtered.stream().map(TableName::toString).toList(), 10)
                + " for this account, so rows may be missing");
  }
}
