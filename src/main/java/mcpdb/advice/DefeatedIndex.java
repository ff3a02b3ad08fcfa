package mcpdb.advice;

import java.util.Optional;
import java.util.regex.Pattern;
import mcpdb.domain.catalog.Column;
import mcpdb.domain.catalog.Table;
import mcpdb.domain.health.Finding;
import mcpdb.domain.plan.QueryShape.Condition;
import mcpdb.domain.text.Texts;

/** Conditions that are written so that no index on their column can serve them. */
final class DefeatedIndex {
  private static final Pattern TEXT_TYPE = Pattern.compile("(?i)char|text");

  private DefeatedIndex() {}

  /** What keeps an index on the condition's column from serving it. */
  static Optional<String> reason(Condition condition, Table table) {

    return switch (condition.use()) {
      case FUNCTION -> isIndexed(condition, table) ? Optional.empty() : Optional.of("a function");
      case CAST -> Optional.of("a cast");
      case LEADING_WILDCARD -> Optional.of("a leading wildcard");
      case EQUALITY, RANGE, JOIN, PATTERN, ALTERNATIVE ->
          condition.numeric() && TEXT_TYPE.matcher(columnType(condition, table)).find()
              ? Optional.of("an implicit cast from text to number")
              : Optional.empty();
    };
  }

  static String columnType(Condition condition, Table table) {
    return table.column(condition.column()).map(Column::type).orElse("");
  }

  /** Whether an index starts with the same function of the same column. */
  private static boolean isIndexed(Condition condition, Table table) {
    String function = condition.text().substring(0, condition.text().indexOf('(') + 1);
    Pattern call =
        Pattern.compile(
            "(?i)"
                + Pattern.quote(function)
                + "[(\"`]*"
                + Pattern.quote(condition.column())
                + "(?!\\w)");
    return !function.isEmpty()
        && table.indexes().stream()
            .anyMatch(
                index -> index.isOrdinary() && call.matcher(index.columns().get(0)).lookingAt());
  }

  static Finding finding(String scanned, Condition condition, Table table, String reason) {
    String index =
        table.indexes().stream()
            .filter(each -> each.columns().get(0).equalsIgnoreCase(condition.column()))
            .map(each -> "the index " + each.name())
            .findFirst()
            .orElse("any index on " + condition.column());
    String cure =
        switch (condition.use()) {
          case LEADING_WILDCARD ->
              "Anchor the pattern at its start, or use a trigram or full-text index.";
          case FUNCTION, CAST ->
              "Compare the bare column (for a date, with a range), or index that same expression.";
          case EQUALITY, RANGE, JOIN, PATTERN, ALTERNATIVE -> "Put the value in quotes.";
        };
    String where = Texts.brief(condition.text(), 200);
    return Finding.warning(scanned + ": " + reason + " defeats " + index + ", in " + where, cure);
  }
}
