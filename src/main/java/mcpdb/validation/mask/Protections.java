package mcpdb.validation.mask;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import mcpdb.domain.catalog.TableName;
import mcpdb.domain.mask.Masks;
import mcpdb.domain.mask.Rule;
import mcpdb.validation.sql.SqlSyntax;

/**
 * Where one engine keeps credentials, and the side doors through which it shows a table's values.
 *
 * @param credentials always masked
 * @param copies columns that hold values from any table, such as statistics and others' statements.
 *     They are masked once the operator has rules.
 * @param conditions for a table among the copies, the SQL condition under which a row of it is from
 *     a credential store
 * @param system matches {@code schema.name} of what shows definitions, settings or statements, in
 *     which passwords are masked
 * @param readers matches the functions and SHOW statements that read a table which the text does
 *     not name as one
 * @param plansQuoteRows whether a plan prints the values of a row that was read while planning
 */
public record Protections(
    Masks credentials,
    Masks copies,
    Map<String, String> conditions,
    Pattern system,
    Pattern readers,
    boolean plansQuoteRows) {
  /** The first two are rules between spaces. */
  public static Protections of(
      String credentials,
      String copies,
      Map<String, String> conditions,
      String system,
      String readers) {
    return new Protections(
        rules(credentials),
        rules(copies),
        conditions,
        Pattern.compile("(?i)" + system),
        Pattern.compile("(?i)" + readers),
        false);
  }

  public Protections withPlansThatQuoteRows() {
    return new Protections(credentials, copies, conditions, system, readers, true);
  }

  private static Masks rules(String list) {
    return new Masks(
        SqlSyntax.words(list).stream().map(text -> new Rule(text, "built in", "")).toList(),
        List.of(),
        false);
  }

  /** Whether a table of this name needs a look even where the operator has no rules. */
  boolean concern(TableName table) {
    return !credentials.columnsOf(table).isEmpty()
        || conditions.containsKey(table.name().toLowerCase(Locale.ROOT));
  }
}
