package mcpdb.schema;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import mcpdb.domain.rows.ForwardingSink;
import mcpdb.domain.rows.ResultColumn;
import mcpdb.domain.rows.RowSink;
import mcpdb.domain.text.Texts;
import mcpdb.json.Json;
import mcpdb.json.JsonSlice;
import org.jspecify.annotations.Nullable;

/**
 * Shortens the values of a sample that would cost more than they tell: vectors, binaries, shapes
 * and long texts.
 */
public final class BriefValues extends ForwardingSink {
  private static final int LONGEST_TEXT = 1000;
  private static final int LONGEST_SHAPE = 160;
  private static final int MOST_BYTES = 64;
  private static final int BYTES_SHOWN = 16;
  private static final int MOST_NUMBERS = 16;
  private static final int NUMBERS_SHOWN = 3;
  private static final Pattern NUMBERS = Pattern.compile("[\\[{]-?\\d[-+\\d.eE, ]{30,}+[\\]}]");
  private static final Pattern SHAPE =
      Pattern.compile("(SRID=\\d+;)?(MULTI|GEOM)?[A-Z]*(POINT|STRING|POLYGON|COLLECTION)[ ZM]*\\(");

  private final Set<String> shortened = new LinkedHashSet<>();
  private List<ResultColumn> columns = List.of();

  public BriefValues(RowSink next) {
    super(next);
  }

  @Override
  public void columns(List<ResultColumn> header) {
    columns = header;
    super.columns(header);
  }

  @Override
  public boolean row(@Nullable String[] cells) {
    List<String> names = new ArrayList<>();
    for (int i = 0; i < cells.length; i++) {
      String cell = cells[i];
      if (cell != null) {
        cells[i] = brief(cell, columns.get(i).type() == ResultColumn.Type.BINARY);
        if (!cell.equals(cells[i])) {
          names.add(columns.get(i).name());
        }
      }
    }
    return noting(super.row(cells), names);
  }

  @Override
  public boolean item(String json) {
    List<String> paths = new ArrayList<>();
    String brief = brief("", JsonSlice.of(json), paths);
    return noting(super.item(paths.isEmpty() ? json : brief), paths);
  }

  private boolean noting(boolean taken, List<String> names) {
    if (taken) {
      shortened.addAll(names);
    }
    return taken;
  }

  /** Says what was shortened, if anything was, and where to read it whole. */
  public void finish(String queryTools) {
    if (!shortened.isEmpty()) {
      note("shortened: " + Texts.some(shortened, 10) + " (whole values: " + queryTools + ")");
    }
  }

  private static String brief(String cell, boolean binary) {
    if (binary) {
      return cell.length() > 2 + 2 * MOST_BYTES
          ? cell.substring(0, 2 + 2 * BYTES_SHOWN) + "…[" + (cell.length() / 2 - 1) + " bytes]"
          : cell;
    }
    return Texts.shorten(
        NUMBERS.matcher(cell).replaceAll(list -> numbers(list.group(), "")),
        SHAPE.matcher(cell).lookingAt() ? LONGEST_SHAPE : LONGEST_TEXT);
  }

  private static String numbers(String list, String quote) {
    long count = list.chars().filter(c -> c == ',').count() + 1;
    return count <= MOST_NUMBERS
        ? list
        : String.join(",", List.of(list.split(",", NUMBERS_SHOWN + 1)).subList(0, NUMBERS_SHOWN))
            + ","
            + quote
            + "…["
            + count
            + " numbers]"
            + quote
            + list.charAt(list.length() - 1);
  }

  /** Numbers keep their spelling, which a tree would change. */
  private static String brief(String path, JsonSlice value, List<String> shortened) {
    String json = value.toString();
    String brief = json;
    if (value.isText() && json.length() > LONGEST_TEXT) {
      String text = Json.text(Json.parse(json));
      brief = text.length() > LONGEST_TEXT ? Json.write(Texts.shorten(text, LONGEST_TEXT)) : json;
    } else if (NUMBERS.matcher(json).matches()) {
      brief = numbers(json, "\"");
    } else if (json.length() > 2 * MOST_NUMBERS && (value.isObject() || value.isArray())) {
      StringJoiner parts =
          value.isObject() ? new StringJoiner(",", "{", "}") : new StringJoiner(",", "[", "]");
      value.each(
          (name, member) -> {
            parts.add(
                value.isObject()
                    ? Json.write(name)
                        + ":"
                        + brief(path.isEmpty() ? name : path + "." + name, member, shortened)
                    : brief(path, member, shortened));
            return true;
          });
      return parts.toString();
    }
    if (!brief.equals(json)) {
      shortened.add(path.isEmpty() ? "value" : path);
    }
    return brief;
  }
}
