package mcpdb.validation.sql;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import mcpdb.domain.catalog.TableName;
import mcpdb.domain.text.Texts;

/**
 * All that a statement reaches, through views and functions.
 *
 * @param tables each name that stands as a table
 * @param code the database's own functions, operators and types that may run
 * @param filtered the tables of which row security holds rows back
 * @param unchecked the vouched code whose tables, and so their row security, cannot be known
 * @param undoesSettings whether vouched code may change a setting that ends with the statement
 * @param unread whether something may run whose body was not judged, so that the session is in
 *     doubt afterwards
 */
public record Reach(
    Set<TableName> tables,
    Set<Definition> code,
    Set<TableName> filtered,
    Set<String> unchecked,
    boolean undoesSettings,
    boolean unread) {
  public static final Reach NOTHING =
      new Reach(Set.of(), Set.of(), Set.of(), Set.of(), false, false);

  public Set<TableName> functions() {
    return code.stream()
        .filter(each -> each.kind().equals("function"))
        .map(Definition::name)
        .collect(Collectors.toCollection(TreeSet::new));
  }

  public boolean mayRunFunctions() {
    return unread || !functions().isEmpty();
  }

  /** For the status line. */
  public List<String> notes() {
    List<String> notes = new ArrayList<>();
    if (!filtered.isEmpty()) {
      notes.add(
          "row security filters "
              + Texts.some(filtered.stream().map(TableName::toString).toList(), 10)
              + " for this account, so rows may be missing");
    }
    if (!unchecked.isEmpty()) {
      notes.add(
          "row security was not checked for what "
              + Texts.some(List.copyOf(unchecked), 10)
              + " may read");
    }
    if (undoesSettings) {
      notes.add("any setting that this statement changed was discarded when it ended");
    }
    return notes;
  }
}
