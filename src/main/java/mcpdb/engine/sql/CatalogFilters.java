package mcpdb.engine.sql;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import mcpdb.domain.catalog.CatalogRequest;

/**
 * Fills the filter marks of a catalog statement from a request. Every value is bound.
 *
 * <ul>
 *   <li><code>{names X}</code>: X is one of the requested table names; true when all are wanted.
 *   <li><code>{named X}</code>: the same, but false when all are wanted.
 *   <li><code>{schemas X}</code>: X is a schema that a requested name is qualified with.
 *   <li><code>{fragments X}</code>: X, which must be in lower case, holds one of the fragments;
 *       true without any.
 *   <li><code>{figure X}</code>: X, a costly statistic; NULL in a search, which shows none.
 * </ul>
 */
final class CatalogFilters {
  private static final Pattern MARK =
      Pattern.compile("\\{(names|named|schemas|fragments|figure) ([^}]+)}");

  /** Longer lists cost more than they save, and SQL Server takes only 2,100 values. */
  private static final int MAX_NAMES = 300;

  private CatalogFilters() {}

  static Read read(String template, CatalogRequest request, Consumer<Stream<Row>> reader) {
    List<String> binds = new ArrayList<>();
    String sql =
        MARK.matcher(template)
            .replaceAll(
                mark ->
                    Matcher.quoteReplacement(
                        condition(mark.group(1), mark.group(2), request, binds)));
    return Read.catalog(sql, binds, reader);
  }

  private static String condition(
      String mark, String expression, CatalogRequest request, List<String> binds) {
    if (mark.equals("figure")) {
      return request.fragments().isEmpty() ? expression : "NULL";
    }
    if (mark.equals("fragments")) {
      // Engines disagree on the lower case of letters beyond ASCII.
      if (request.fragments().isEmpty()
          || !request.fragments().stream().allMatch(CatalogFilters::foldsEverywhere)) {
        return "1=1";
      }
      request.fragments().forEach(fragment -> binds.add("%" + fragment + "%"));
      return "("
          + String.join(
              " OR ", Collections.nCopies(request.fragments().size(), expression + " LIKE ?"))
          + ")";
    }

    List<String> values =
        request.names().stream()
            .map(name -> mark.equals("schemas") ? name.schema() : name.name())
            .filter(value -> !value.isEmpty())
            .distinct()
            .toList();
    // A name whose bytes were not UTF-8 cannot be sent back.
    if (values.isEmpty() || values.size() > MAX_NAMES || values.toString().contains("\uFFFD")) {
      return mark.equals("names") ? "1=1" : "1=0";
    }
    binds.addAll(values);
    return expression + " IN (" + String.join(",", Collections.nCopies(values.size(), "?")) + ")";
  }

  private static boolean foldsEverywhere(String fragment) {
    return fragment
        .codePoints()
        .allMatch(c -> c < 128 ? Character.isLetterOrDigit(c) : Character.toUpperCase(c) == c);
  }
}
