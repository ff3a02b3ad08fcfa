package mcpdb.schema;

import static java.util.stream.Collectors.joining;

import java.math.BigDecimal;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import mcpdb.domain.target.Secrets;
import mcpdb.domain.text.Texts;

/** The values that a sample holds for one column. */
final class ColumnProfile {
  private static final int KEPT = 60;
  private static final int MOST_COMMON = 5;
  private static final Pattern NUMBER = Pattern.compile("-?\\d++(\\.\\d++)?([eE][+-]?\\d{1,3})?");
  private static final Pattern TEXT_TYPE = Pattern.compile("(?i)char|text|string|keyword");

  /** Their text sorts otherwise than their values, as $99.00 does after $100.00. */
  private static final Pattern UNORDERED_TYPE = Pattern.compile("(?i)money|interval.*|inet|cidr");

  /** A long value is kept as its start, and told from others by its hash. */
  private record Value(String text, int hash) {}

  private final Map<Value, Integer> counts = new HashMap<>();
  private int rowsWithValue;
  private int lastRow = -1;

  /** A document's array gives several values for one {@code row}. */
  void add(String value, int row) {
    counts.merge(new Value(Texts.shorten(value, KEPT), value.hashCode()), 1, Integer::sum);
    rowsWithValue += row == lastRow ? 0 : 1;
    lastRow = row;
  }

  List<String> summary(String name, int rows, String type) {
    List<String> texts = counts.keySet().stream().map(Value::text).toList();
    String nulls = Texts.percent(rows == 0 ? 0 : 1 - (double) rowsWithValue / rows);
    if (texts.equals(List.of(Secrets.MASK))) {
      return List.of(name, nulls, Secrets.MASK, Secrets.MASK, Secrets.MASK, "");
    }
    List<String> numbers = texts.stream().filter(text -> NUMBER.matcher(text).matches()).toList();
    // NaN and Infinity among numbers do not make a column text.
    boolean numeric =
        !TEXT_TYPE.matcher(type).find()
            && !numbers.isEmpty()
            && texts.size() - numbers.size()
                <= texts.stream().filter(text -> text.matches("(?i)nan|-?inf(inity)?")).count();
    Comparator<String> order =
        numeric ? Comparator.comparing(BigDecimal::new) : Comparator.naturalOrder();
    List<String> ranged =
        numeric ? numbers : UNORDERED_TYPE.matcher(type).matches() ? List.of() : texts;
    String common =
        counts.entrySet().stream()
            .filter(entry -> entry.getValue() > 1)
            .sorted(
                Map.Entry.<Value, Integer>comparingByValue()
                    .reversed()
                    .thenComparing(entry -> entry.getKey().text()))
            .limit(MOST_COMMON)
            .map(
                entry ->
                    entry.getKey().text()
                        + " ("
                        + Texts.percent((double) entry.getValue() / rows)
                        + ")")
            .collect(joining("; "));
    return List.of(
        name,
        nulls,
        String.valueOf(counts.size()),
        ranged.stream().min(order).orElse(""),
        ranged.stream().max(order).orElse(""),
        common);
  }
}
