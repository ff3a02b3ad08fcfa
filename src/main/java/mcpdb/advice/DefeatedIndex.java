package mcpdb.advice;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import mcpdb.domain.plan.NewIndex;
import mcpdb.domain.plan.QueryShape;
import mcpdb.domain.plan.QueryShape.Condition;
import mcpdb.domain.plan.QueryShape.Use;
import mcpdb.domain.text.Texts;

/** Conditions that are written so that no index on their bare column can serve them. */
final class DefeatedIndex {
  private static final Pattern TEXT_TYPE = Pattern.compile("char|text");
  private static final Pattern TEMPORAL_TYPE = Pattern.compile("date|time");
  private static final Pattern PERIOD =
      Pattern.compile("(?i)^(date|year|date_trunc|datetrunc|strftime)\\(|(::|as )date\\b");

  /** A part that comes round again is no single range. */
  private static final Pattern RECURRING =
      Pattern.compile("(?i)^(extract\\(|date_?part\\('?)?(month|day|dow|week|hour|minute|quarter)");

  private static final Pattern PLACEHOLDER = Pattern.compile("\\$\\d");

  private static final Pattern ELEMENT = Pattern.compile("(?is)(.+) = any ?\\((.+)\\)");
  private static final Pattern CASELESS_REGEX = Pattern.compile("\\$regex /.*/\\w*i\\w*$");

  private DefeatedIndex() {}

  /** What keeps an index on the condition's bare column from serving it. */
  static Optional<String> reason(Condition condition, TableUse use) {
    return switch (condition.use()) {
      case FUNCTION, CAST ->
          isJson(condition, use)
              ? Optional.empty()
              : Optional.of(condition.use() == Use.CAST ? "a cast" : "a function");
      case LEADING_WILDCARD -> Optional.of("a leading wildcard");
      default ->
          quotesAreMissing(condition, use)
              ? Optional.of("an implicit cast from text to number")
              : isWidened(condition, use)
                  ? Optional.of("an implicit cast to the value's type")
                  : Optional.empty();
    };
  }

  /** Whether the plan casts a bare column to a wider kind of number. */
  static boolean isWidened(Condition condition, TableUse use) {
    Pattern cast =
        Pattern.compile("[(.\"]" + Pattern.quote(condition.column()) + "\"?\\)::(numeric|double)");
    return condition.wrapping().isEmpty()
        && condition.valueUse() != Use.JOIN
        && use.steps().stream().anyMatch(step -> cast.matcher(step.detail()).find());
  }

  /** For {@code value = ANY(column)}, the same test in the form that an inverted index serves. */
  private static Optional<String> asContainment(Condition condition, TableUse use) {
    Matcher test = ELEMENT.matcher(condition.text());
    String type = use.type(condition.column());
    return test.matches()
            && type.endsWith("[]")
            && condition.template().matches("(?i)any ?\\(" + QueryShape.COLUMN + "\\)")
        ? Optional.of(
            test.group(2)
                + " @> ARRAY["
                + test.group(1)
                + "]"
                + (type.matches("(text|integer)\\[]") ? "" : "::" + type))
        : Optional.empty();
  }

  static boolean quotesAreMissing(Condition condition, TableUse use) {
    return condition.numeric()
        && condition.wrapping().isEmpty()
        && TEXT_TYPE.matcher(use.type(condition.column())).find();
  }

  private static boolean isJson(Condition condition, TableUse use) {
    return use.type(condition.column()).startsWith("json")
        || condition.template().matches("(?is).*(->|#>|json_).*");
  }

  /** Whether it asks for a stretch of time, which a range on the bare column can say too. */
  private static boolean isPeriod(Condition condition, TableUse use) {
    String template = condition.template();
    return !template.isEmpty()
        && !isJson(condition, use)
        && !RECURRING.matcher(template).find()
        && !template.startsWith("coalesce")
        && (TEMPORAL_TYPE.matcher(use.type(condition.column())).find()
            || PERIOD.matcher(template).find());
  }

  /**
   * A bare cast is better moved to the value, and a time's text or date can depend on the session.
   */
  static boolean canIndexExpression(Condition condition, TableUse use) {
    // Django casts text to text inside a function, which changes nothing.
    String template =
        condition.use() == Use.FUNCTION && TEXT_TYPE.matcher(use.type(condition.column())).find()
            ? condition
                .template()
                .replaceAll("(?i)" + QueryShape.COLUMN + "::text\\b", QueryShape.COLUMN)
            : condition.template();
    return condition.wrapping().filter(QueryShape.Wrapping::indexable).isPresent()
        && !TEMPORAL_TYPE.matcher(use.type(condition.column())).find()
        && (isJson(condition, use) || !template.matches("(?is).*(::|cast\\().*"));
  }

  /** As in "a cast defeats the index by_day". */
  static String defeats(String reason, Condition condition, TableUse use) {
    return reason
        + " defeats "
        + use.table().indexes().stream()
            .filter(each -> each.columns().get(0).equalsIgnoreCase(condition.column()))
            .map(each -> "the index " + each.name())
            .findFirst()
            .orElse("any index on " + condition.column());
  }

  /** What to do about a condition for which no index can be created as it stands. */
  private static String cure(Condition condition, TableUse use) {
    String column = condition.column();
    if (quotesAreMissing(condition, use)) {
      return "Put the value in quotes.";
    }
    if (isWidened(condition, use)) {
      return "Give the value the column's type, "
          + use.type(column)
          + ": a whole number takes no decimal point.";
    }
    if (condition.use() == Use.ANY_PATTERN && CASELESS_REGEX.matcher(condition.text()).find()) {
      return "No index narrows a pattern that ignores case. Index a lower-case copy of the field, and match that without the i option.";
    }
    if (isPeriod(condition, use)) {
      return "Compare the bare column with a range: "
          + column
          + " >= its start AND "
          + column
          + " < the start of the next period.";
    }
    if (PLACEHOLDER.matcher(condition.template()).find()) {
      return "An expression index needs the real constants: write them in, and explain it again.";
    }
    if (isJson(condition, use) && !condition.template().isEmpty()) {
      return "Index a generated column that holds that expression, and filter on the column.";
    }
    return switch (condition.use()) {
      case LEADING_WILDCARD -> "Anchor the pattern at its start, or use a full-text index.";
      case PATTERN, ANY_PATTERN ->
          "If the pattern has a fixed start, index the column; otherwise use a full-text index.";
      case CAST -> "Compare the bare column, and give the value its type.";
      case FUNCTION -> "Compare the bare column, or index a stored column that holds the result.";
      default -> "Index what the filter tests: an array or JSON operator needs an inverted index.";
    };
  }

  /** The cure for a filter that no index can serve as it is written. */
  static Optional<Suggestion> suggestion(TableUse use, Condition filter, IndexDesigner design) {
    if (filter
            .wrapping()
            .filter(
                wrapping ->
                    Coverage.covers(
                        new NewIndex(
                            use.table(),
                            List.of(
                                new NewIndex.Key(
                                    filter.column(),
                                    wrapping.template(),
                                    NewIndex.Lookup.ORDER,
                                    false)),
                            0)))
            .isPresent()
        || (filter.wrapping().isEmpty()
            && reason(filter, use).isEmpty()
            && Set.of(Use.EQUALITY, Use.RANGE, Use.ALTERNATIVE).contains(filter.use()))) {
      return Optional.empty();
    }
    String evidence =
        Evidence.reading(use)
            + reason(filter, use)
                .map(reason -> ": " + defeats(reason, filter, use) + ", in ")
                .orElse(", for ")
            + Texts.brief(filter.text(), 200);
    Optional<String> containment = asContainment(filter, use);
    if (containment.isPresent()) {
      NewIndex inverted =
          new NewIndex(
              use.table(),
              List.of(new NewIndex.Key(filter.column(), "", NewIndex.Lookup.CONTAINMENT, false)),
              0);
      return Optional.of(
          Suggestion.rewrite(
              evidence,
              "Write it as " + containment.get() + ", which a GIN index serves.",
              Coverage.missing(inverted)));
    }
    return Optional.of(
        Suggestion.rewrite(
            evidence,
            cure(filter, use),
            isPeriod(filter, use) ? Coverage.missing(design.forPeriod(filter)) : Optional.empty()));
  }
}
