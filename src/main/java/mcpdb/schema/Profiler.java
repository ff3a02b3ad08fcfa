package mcpdb.schema;

import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import mcpdb.domain.catalog.Column;
import mcpdb.domain.catalog.Table;
import mcpdb.domain.mask.Masks;
import mcpdb.domain.rows.ResultColumn;
import mcpdb.domain.rows.RowSink;
import mcpdb.domain.text.Texts;
import mcpdb.json.Json;
import org.jspecify.annotations.Nullable;

/** Takes a bounded sample of rows or documents, and sums up each column or field. */
public final class Profiler implements RowSink {
  public static final List<String> HEADER =
      List.of("column", "nulls", "distinct", "min", "max", "most common");

  private static final int MAX_ROWS = 10_000;
  private static final int MAX_CELLS = 200_000;
  private static final long MAX_CHARACTERS = 10_000_000;
  private static final int MAX_FIELDS = 1000;

  private final Table table;
  private final Map<String, ColumnProfile> fields = new LinkedHashMap<>();
  private final Set<String> notes = new LinkedHashSet<>();
  private final Set<String> masked = new LinkedHashSet<>();
  private List<ColumnProfile> positions = List.of();
  private int rows;
  private long cells;
  private long characters;
  private boolean partial;

  public Profiler(Table table) {
    this.table = table;
  }

  @Override
  public int maxRows() {
    return Math.max(100, Math.min(MAX_ROWS, MAX_CELLS / Math.max(1, table.columns().size())));
  }

  @Override
  public void columns(List<ResultColumn> columns) {
    List<String> names = columns.stream().map(ResultColumn::name).toList();
    fields.clear();
    rows = 0;
    cells = 0;
    characters = 0;
    positions =
        names.stream()
            .map(name -> fields.computeIfAbsent(name, key -> new ColumnProfile()))
            .toList();
  }

  @Override
  public boolean row(@Nullable String[] values) {
    if (!hasRoom()) {
      return false;
    }
    for (int i = 0; i < values.length; i++) {
      add(positions.get(i), values[i]);
    }
    return true;
  }

  @Override
  public boolean item(String json) {
    if (!hasRoom()) {
      return false;
    }
    walk("", Json.parse(json));
    return true;
  }

  private void walk(String path, @Nullable Object value) {
    // An object whose member starts with $ is one Extended JSON value, such as a date.
    if (value instanceof Map<?, ?> object
        && !object.isEmpty()
        && !object.keySet().iterator().next().toString().startsWith("$")) {
      object.forEach(
          (name, member) -> walk(path.isEmpty() ? name.toString() : path + "." + name, member));
    } else if (value instanceof List<?> array) {
      array.forEach(element -> walk(path, element));
    } else if (fields.size() < MAX_FIELDS || fields.containsKey(path.isEmpty() ? "value" : path)) {
      Object plain =
          value instanceof Map<?, ?> typed && typed.size() == 1
              ? typed.values().iterator().next()
              : value;
      add(
          fields.computeIfAbsent(path.isEmpty() ? "value" : path, key -> new ColumnProfile()),
          plain == null ? null : Json.text(plain));
    } else if (notes.isEmpty()) {
      notes.add("only the first " + MAX_FIELDS + " fields are covered");
    }
  }

  private void add(ColumnProfile profile, @Nullable String value) {
    cells++;
    if (value != null && cells <= 2L * MAX_CELLS) {
      characters += value.length();
      profile.add(value, rows);
    }
  }

  private boolean hasRoom() {
    boolean room = rows < maxRows() && characters < MAX_CHARACTERS && cells < MAX_CELLS;
    partial |= !room;
    rows += room ? 1 : 0;
    return room;
  }

  @Override
  public void masked(Collection<String> names) {
    masked.addAll(names);
  }

  @Override
  public boolean isCut() {
    return partial;
  }

  @Override
  public void more() {
    partial = true;
  }

  @Override
  public void note(String text) {
    notes.add(text);
  }

  /** One row under {@link #HEADER} for each column. */
  public Stream<List<String>> rows() {
    return fields.entrySet().stream()
        .map(
            field ->
                field
                    .getValue()
                    .summary(
                        field.getKey(),
                        rows,
                        table.column(field.getKey()).map(Column::type).orElse("")));
  }

  public List<String> notes() {
    boolean whole = !partial && table.estimatedRows() <= 2L * rows + 100;
    String basis =
        whole
            ? "from all " + Texts.count(rows, "row")
            : "estimates from a sample of "
                + Texts.count(rows, "row")
                + (table.estimatedRows() > rows ? " of ~" + table.estimatedRows() : "")
                + "; distinct, min and max are those of the sample";
    return Stream.concat(
            masked.isEmpty() ? Stream.of(basis) : Stream.of(basis, Masks.note(masked)),
            notes.stream())
        .toList();
  }
}
