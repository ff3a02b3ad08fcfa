package mcpdb.domain.mask;

import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;
import mcpdb.domain.catalog.TableName;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.text.Glob;
import mcpdb.domain.text.Texts;

/**
 * The operator's rules for one lease.
 *
 * @param guardsNames whether a value is masked because its name says that it is a credential
 */
public record Masks(List<Rule> masked, List<Rule> hidden, boolean guardsNames) {
  public static final Masks DEFAULT = new Masks(List.of(), List.of(), true);

  public boolean hasRules() {
    return !masked.isEmpty() || !hidden.isEmpty();
  }

  public boolean hides(TableName table) {
    return hidden.stream().anyMatch(rule -> rule.names(table));
  }

  public boolean masks(TableName table, String path) {
    return masked.stream().anyMatch(rule -> rule.masks(table, path));
  }

  /** Empty if no column of the table can be masked. A path below one that matches is masked too. */
  public List<Glob> columnsOf(TableName table) {
    return masked.stream().flatMap(rule -> rule.columnsOf(table).stream()).toList();
  }

  /** With the other's rules as well. */
  public Masks and(Masks other) {
    return new Masks(
        Stream.concat(masked.stream(), other.masked.stream()).distinct().toList(),
        Stream.concat(hidden.stream(), other.hidden.stream()).distinct().toList(),
        guardsNames);
  }

  /** The same rules, as seen from another database of the server. */
  public Masks onlyIn(String database) {
    return new Masks(
        masked.stream().map(rule -> rule.onlyIn(database)).toList(),
        hidden.stream().map(rule -> rule.onlyIn(database)).toList(),
        guardsNames);
  }

  /** For the status line. */
  public static String note(Collection<String> names) {
    return "masked: " + Texts.some(names, 20);
  }

  /** {@code use} is what was done with it, as in "Filtering on". */
  public static ToolException refusal(String use, String name) {
    return ToolException.refused(
        name
            + " is masked by the operator or as a credential. "
            + use
            + " it would give a wrong answer or reveal it. It can only be selected as it is; use other columns for this.");
  }

  /** A hidden table is answered as an absent one. */
  public static ToolException absent(String name) {
    return ToolException.notFound(
        "nothing here is named " + name + ". Try search_schema or list_tables.");
  }

  /**
   * For a read that touches protected data in a way that cannot be masked; {@code what} is a clause
   * that says how.
   */
  public static ToolException unanalysable(String what) {
    return ToolException.refused(
        what
            + ", so masked or hidden data could show. Read the tables themselves, with plain SELECTs or filters.");
  }
}
