package mcpdb.calllog;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.BinaryOperator;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A content block that holds rows as CSV, taken apart.
 *
 * @param records the header and then the rows, each cell as it is written, with its quotes
 * @param status what follows the empty line
 */
public record CsvReply(List<List<String>> records, String status) {
  private static final Pattern CELL = Pattern.compile("(\"(?:[^\"]++|\"\")*+\"|[^,\"\n]++)([,\n])");
  private static final Pattern ROW_COUNT = Pattern.compile("\n(\\d{1,9}) rows?\\b");

  /**
   * Empty for any other text. JSON lines have no header, so they are one line short of their count.
   */
  public static Optional<CsvReply> parse(String block) {
    List<List<String>> records = new ArrayList<>();
    List<String> cells = new ArrayList<>();
    int at = 0;
    for (Matcher cell = CELL.matcher(block); cell.region(at, block.length()).lookingAt(); ) {
      at = cell.end();
      cells.add(cell.group(1));
      if (cell.group(2).equals("\n")) {
        records.add(cells);
        cells = new ArrayList<>();
      }
    }
    Matcher count = ROW_COUNT.matcher(block).region(at, block.length());
    return cells.isEmpty()
            && count.lookingAt()
            && records.size() == Integer.parseInt(count.group(1)) + 1
            && records.stream().allMatch(row -> row.size() == records.get(0).size())
        ? Optional.of(new CsvReply(records, block.substring(at + 1)))
        : Optional.empty();
  }

  /** A cell's value; null for SQL's. */
  public static @Nullable String value(String cell) {
    return cell.equals("NULL")
        ? null
        : cell.startsWith("\"") ? cell.substring(1, cell.length() - 1).replace("\"\"", "\"") : cell;
  }

  /** The block again, with each value passed through a function of its column's name and itself. */
  String rewritten(BinaryOperator<String> cells, UnaryOperator<String> others) {
    StringBuilder block = new StringBuilder();
    for (int row = 0; row < records.size(); row++) {
      StringJoiner line = new StringJoiner(",", "", "\n");
      for (int column = 0; column < records.get(row).size(); column++) {
        String cell = records.get(row).get(column);
        String value = value(cell);
        String changed =
            value == null
                ? cell
                : row == 0
                    ? others.apply(value)
                    : cells.apply(String.valueOf(value(records.get(0).get(column))), value);
        line.add(cell.startsWith("\"") ? "\"" + changed.replace("\"", "\"\"") + "\"" : changed);
      }
      block.append(line);
    }
    return block + "\n" + others.apply(status);
  }
}
