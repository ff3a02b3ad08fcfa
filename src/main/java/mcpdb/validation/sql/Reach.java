package mcpdb.validation.sql;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import mcpdb.domain.catalog.TableName;
import mcpdb.domain.text.Texts;

/**
 * All that a statement reaches, through views and functions.
 *
 * @param tables each name that stands as a table, with the names in the texts that read it. Its
 *     columns in use are among those, unless {@code *} is.
 * @param code the database's own functions, operators and types that may run
 * @param filtered the tables of which row security holds rows back
 * @param unread whether something may run whose body was not judged, so that the session is in
 *     doubt afterwards
 */
public record Reach(
    Map<TableName, Set<String>> tables,
    Set<Definition> code,
    Set<TableName> filtered,
    boolean unread) {
  public static final Reach NOTHING = new Reach(Map.of(), Set.of(), Set.of(), false);

  public Set<TableName> functions() {
    return code.stream()
        .filter(each -> each.kind().equals("function"))
        .map(Definition::name)
        .collect(Collectors.toSet());
  }

  public boolean mayRunFunctions() {
    return unread || !functions().isEmpty();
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
