package mcpdb.validation.mask;

import java.util.Locale;
import java.util.Set;
import mcpdb.domain.target.Secrets;
import mcpdb.validation.sql.SqlSyntax;

/**
 * A relation, and what of it must not show.
 *
 * @param masked its masked columns, in lower case
 * @param condition if not empty, they are masked only in the rows for which this SQL holds
 */
record Exposure(Relation relation, Set<String> masked, String condition) {
  boolean masks(String column) {
    return masked.contains(column.strip().toLowerCase(Locale.ROOT));
  }

  /** Whether a name with dots in it holds a masked column's, as that of a subcolumn does. */
  boolean masksPartOf(String name) {
    return name.contains(".")
        && masked.stream().anyMatch(column -> ("." + name + ".").contains("." + column + "."));
  }

  /**
   * Whether a masked column's name starts with this path, as a nested column's does with its
   * parent's.
   */
  boolean masksBelow(String path) {
    return masked.stream()
        .anyMatch(
            column ->
                column.startsWith(path)
                    && (column.length() == path.length() || column.charAt(path.length()) == '.'));
  }

  /** One of its columns, as a reply names it. */
  String origin(String column) {
    return relation.name().name() + "." + column;
  }

  /**
   * What stands for one of its columns where it is read. A {@code constant} mask does not read the
   * column at all.
   */
  String select(String column, SqlSyntax syntax, boolean constant) {
    String name = syntax.quoteAlways(column);
    if (!masks(column)) {
      return name;
    }
    if (constant) {
      return "'" + Secrets.MASK + "' AS " + name;
    }
    return (condition.isEmpty()
            ? "CASE WHEN " + name + " IS NOT NULL THEN '" + Secrets.MASK + "'"
            : "CASE WHEN NOT (" + condition + ") THEN " + name)
        + " END AS "
        + name;
  }
}
