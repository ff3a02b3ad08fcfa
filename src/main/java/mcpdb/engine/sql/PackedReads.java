package mcpdb.engine.sql;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import mcpdb.validation.sql.SqlSyntax;
import mcpdb.validation.sql.Token;

/**
 * Makes one statement of several, for an engine that takes a round trip for each. Their rows come
 * in no order, so a statement that needs one gives a position.
 */
final class PackedReads {
  /** MySQL's comments that only newer servers run. */
  private static final Pattern VERSIONED = Pattern.compile("(?s)/\\*!\\d{5}.*?\\*/");

  private PackedReads() {}

  /**
   * Each statement gives the columns that its first SELECT names.
   *
   * @param asText wraps an expression so that it gives text
   * @param reader takes each row with the index of its statement
   */
  static Read of(
      List<Read> statements,
      SqlSyntax syntax,
      UnaryOperator<String> asText,
      Consumer<Stream<Map.Entry<Integer, Row>>> reader) {
    List<List<String>> names =
        statements.stream().map(read -> columns(read.sql(), syntax)).toList();
    int width = names.stream().mapToInt(List::size).max().orElse(0);
    StringJoiner union = new StringJoiner("\nUNION ALL\n");
    List<Map<String, Integer>> layouts = new ArrayList<>();
    for (List<String> own : names) {
      StringBuilder select = new StringBuilder("SELECT " + layouts.size() + " AS part");
      Map<String, Integer> layout = new HashMap<>();
      for (int i = 0; i < width; i++) {
        select
            .append(", ")
            .append(i < own.size() ? asText.apply("p." + own.get(i)) : "''")
            .append(" AS c")
            .append(i);
      }
      own.forEach(name -> layout.put(name, layout.size() + 1));
      union.add(select + " FROM (\n" + statements.get(layouts.size()).sql() + "\n) AS p");
      layouts.add(layout);
    }
    return Read.catalog(
        union.toString(),
        statements.stream().flatMap(read -> read.binds().stream()).toList(),
        rows ->
            reader.accept(
                rows.map(
                    row -> {
                      int part = Integer.parseInt(row.first());
                      return Map.entry(part, row.withLayout(layouts.get(part)));
                    })));
  }

  private static List<String> columns(String sql, SqlSyntax syntax) {
    List<Token> outer =
        syntax.tokens(VERSIONED.matcher(sql).replaceAll("")).stream()
            .filter(token -> token.depth() == 0)
            .dropWhile(token -> !token.is("select"))
            .takeWhile(token -> !token.isAny(Set.of("from", "where", "union")))
            .toList();
    return IntStream.range(0, outer.size())
        .filter(i -> i + 1 == outer.size() || outer.get(i + 1).is(","))
        .mapToObj(i -> outer.get(i).text())
        .toList();
  }
}
