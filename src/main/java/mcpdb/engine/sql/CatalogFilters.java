package mcpdb.engine.sql;

import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import mcpdb.domain.catalog.CatalogRequest;
import mcpdb.domain.catalog.TableName;

/**
 * Fills the filter marks of a catalog statement from a request. Every value is bound.
 *
 * <ul>
 *   <li><code>{names X}</code>: X is one of the requested names; true when all are wanted.
 *   <li><code>{folded X}</code>: the same, in any letter case.
 *   <li><code>{named X}</code>: as {@code names}, but false when all are wanted.
 *   <li><code>{schemas X}</code>: X is a schema that a requested name is qualified with.
 *   <li><code>{fragments X}</code>: X, which must be in lower case, holds one of the fragments;
 *       true without any.
 *   <li><code>{whole}</code>: true when there are neither names nor fragments.
 *   <li><code>{figure X}</code>: X, which is costly; NULL in a search, which does not show it.
 *   <li><code>{detail X}</code>: X; NULL unless details are wanted.
 *   <li><code>{chosen X}</code>: X; NULL unless tables are asked for by name.
 * </ul>
 */
final class CatalogFilters {
  private static final Pattern MARK =
      Pattern.compile(
          "\\{(names|folded|named|schemas|fragments|whole|figure|detail|chosen) ?([^}]*)}");
  private static final Pattern CAPITAL = Pattern.compile("[A-Z]");

  /** Longer lists cost more than they save, and SQL Server takes only 2,100 values. */
  private static final int MAX_NAMES = 300;

  private CatalogFilters() {}

  /** Adds the statement's values to {@code binds}. */
  static String fill(String template, CatalogRequest request, List<String> binds) {
    return MARK.matcher(template)
        .replaceAll(
            mark -> Matcher.quoteReplacement(fill(mark.group(1), mark.group(2), request, binds)));
  }

  private static String fill(
      String mark, String expression, CatalogRequest request, List<String> binds) {
    return switch (mark) {
      case "whole" -> request.names().isEmpty() && request.fragments().isEmpty() ? "1=1" : "1=0";
      case "figure" -> request.fragments().isEmpty() ? expression : "NULL";
      case "detail" -> request.wants(CatalogRequest.Part.DETAILS) ? expression : "NULL";
      case "chosen" -> request.names().isEmpty() ? "NULL" : expression;
      case "fragments" -> holds(expression, request.fragments(), binds);
      case "names" ->
          among(expression, request.names().stream().map(TableName::name), binds).orElse("1=1");
      case "folded" ->
          among(
                  "LOWER(" + expression + ")",
                  request.names().stream().map(TableName::name).flatMap(CatalogFilters::lowerCases),
                  binds)
              .orElse("1=1");
      case "named" ->
          among(expression, request.names().stream().map(TableName::name), binds).orElse("1=0");
      default ->
          among(expression, request.names().stream().map(TableName::schema), binds).orElse("1=0");
    };
  }

  /** Some engines lower only the letters of ASCII. */
  private static Stream<String> lowerCases(String name) {
    return Stream.of(
        name.toLowerCase(Locale.ROOT),
        CAPITAL.matcher(name).replaceAll(letter -> letter.group().toLowerCase(Locale.ROOT)));
  }

  private static String holds(String expression, List<String> fragments, List<String> binds) {
    if (fragments.isEmpty() || !fragments.stream().allMatch(CatalogFilters::foldsEverywhere)) {
      return "1=1";
    }
    fragments.forEach(fragment -> binds.add("%" + fragment + "%"));
    return "("
        + String.join(
            " OR ",
            Collections.nCopies(fragments.size(), "REPLACE(" + expression + ", '_', '') LIKE ?"))
        + ")";
  }

  private static Optional<String> among(
      String expression, Stream<String> wanted, List<String> binds) {
    List<String> values = wanted.filter(value -> !value.isEmpty()).distinct().toList();
    // A name whose bytes were not UTF-8 cannot be sent back.
    if (values.isEmpty() || values.size() > MAX_NAMES || values.toString().contains("\uFFFD")) {
      return Optional.empty();
    }
    binds.addAll(values);
    return Optional.of(
        expression + " IN (" + String.join(",", Collections.nCopies(values.size(), "?")) + ")");
  }

  /** Engines disagree on the lower case of letters beyond ASCII. */
  private static boolean foldsEverywhere(String fragment) {
    return fragment
        .codePoints()
        .allMatch(c -> c < 128 ? Character.isLetterOrDigit(c) : Character.toUpperCase(c) == c);
  }
}
