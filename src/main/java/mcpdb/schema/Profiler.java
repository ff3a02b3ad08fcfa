package mcpdb.schema;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.Stream;
import mcpdb.domain.catalog.Column;
import mcpdb.domain.catalog.DataKeys;
import mcpdb.domain.catalog.RankColumns;
import mcpdb.domain.catalog.Table;
import mcpdb.domain.mask.CredentialNames;
import mcpdb.domain.mask.Masks;
import mcpdb.domain.rows.ResultColumn;
import mcpdb.domain.rows.RowSink;
import mcpdb.domain.target.Secrets;
import mcpdb.domain.text.Texts;
import mcpdb.json.Json;
import org.jspecify.annotations.Nullable;

/**
 * Takes a bounded sample of rows or documents, and sums up each column, field and path inside a
 * JSON column.
 */
public final class Profiler implements RowSink {
  private static final List<String> HEADER =
      List.of("column", "nulls", "distinct", "min", "max", "most common");
  private static final int MAX_ROWS = 10_000;
  private static final int MAX_CELLS = 200_000;
  private static final long MAX_CHARACTERS = 10_000_000;
  private static final int MAX_PATHS = 1000;
  private static final int PATHS_SHOWN_OF_A_COLUMN = 50;

  /** A column of a SQL result, the index of its rank or -1, and the paths inside it. */
  private record Source(
      ResultColumn column, int rank, ColumnProfile profile, Map<String, ColumnProfile> paths) {}

  private final Table table;
  private final Masks masks;
  private final int maxRows;
  private final Map<String, ColumnProfile> fields = new LinkedHashMap<>();
  private final Set<String> notes = new LinkedHashSet<>();
  private final Set<String> masked = new LinkedHashSet<>();
  private final List<Source> sources = new ArrayList<>();
  private int rows;
  private long members;
  private long characters;
  private boolean partial;

  public Profiler(Table table, Masks masks) {
    this.table = table;
    this.masks = masks;
    long width =
        table.columns().stream().filter(column -> !column.is(Column.Trait.OMITTED)).count();
    maxRows = (int) Math.max(100, Math.min(MAX_ROWS, MAX_CELLS / Math.max(1, width)));
  }

  @Override
  public int maxRows() {
    return maxRows;
  }

  @Override
  public void columns(List<ResultColumn> columns) {
    sources.clear();
    rows = 0;
    members = 0;
    characters = 0;
    partial = false;
    Map<Integer, Integer> ranks = new HashMap<>();
    for (int i = 0; i < columns.size(); i++) {
      OptionalInt ranked = RankColumns.ranked(columns.get(i).name());
      if (ranked.isPresent() && table.column(columns.get(i).name()).isEmpty()) {
        ranks.put(ranked.getAsInt(), i);
      }
    }
    for (ResultColumn column : columns.subList(0, columns.size() - ranks.size())) {
      sources.add(
          new Source(
              column,
              ranks.getOrDefault(sources.size(), -1),
              profile(column.name()),
              new LinkedHashMap<>()));
    }
  }

  private ColumnProfile profile(String name) {
    return new ColumnProfile(table.column(name).map(Column::type).orElse(""));
  }

  @Override
  public boolean row(@Nullable String[] cells) {
    if (!hasRoom()) {
      return false;
    }
    for (int i = 0; i < sources.size(); i++) {
      Source source = sources.get(i);
      String cell = cells[i];
      if (cell != null) {
        String rank = source.rank() < 0 || cell.equals(Secrets.MASK) ? null : cells[source.rank()];
        characters += cell.length();
        source
            .profile()
            .add(
                new SampledValue(
                    inspect(source, cell), "", rank == null ? null : RankColumns.place(rank)),
                rows);
      }
    }
    return true;
  }

  /** Walks a cell that holds JSON, as a text column may too. Returns it as it may be shown. */
  private String inspect(Source source, String cell) {
    ResultColumn.Type type = source.column().type();
    if ((type != ResultColumn.Type.JSON && type != ResultColumn.Type.TEXT)
        || !(cell.startsWith("{") || cell.startsWith("["))) {
      return cell;
    }
    String shown = masks.guardsNames() ? CredentialNames.maskMembers(cell, masked) : cell;
    try {
      Object json = Json.parse(shown);
      source.profile().addType(json instanceof Map ? "object" : "array", rows);
      walk(source.column().name() + (json instanceof Map ? "" : "[]"), json, "", source.paths());
    } catch (Json.MalformedException e) {
      // It is text that only starts like JSON.
    }
    return shown;
  }

  @Override
  public boolean item(String json) {
    if (!hasRoom()) {
      return false;
    }
    characters += json.length();
    walk("", Json.parse(json), "", fields);
    return true;
  }

  /** {@code within} is {@code []} for each array that the path has just passed through. */
  private void walk(
      String path, @Nullable Object value, String within, Map<String, ColumnProfile> into) {
    if (++members > 2L * MAX_CELLS) {
      partial = true;
      return;
    }
    // In a document, an object whose member starts with $ is one Extended JSON value, such as a
    // date.
    if (value instanceof Map<?, ?> object
        && (object.isEmpty()
            || !sources.isEmpty()
            || !object.keySet().iterator().next().toString().startsWith("$"))) {
      if (!path.isEmpty()) {
        at(path, into).ifPresent(profile -> profile.addType("object" + within, rows));
      }
      object.forEach(
          (name, member) ->
              walk(
                  path.isEmpty()
                      ? step(name.toString())
                      : path + "." + step(DataKeys.fold(name.toString())),
                  member,
                  "",
                  into));
    } else if (value instanceof List<?> array) {
      if (array.isEmpty()) {
        at(path, into).ifPresent(profile -> profile.addType("array", rows));
      }
      array.forEach(element -> walk(path, element, within + "[]", into));
    } else {
      at(path, into)
          .ifPresent(
              profile -> {
                SampledValue sampled = value == null ? null : SampledValue.of(value);
                profile.addType((sampled == null ? "null" : sampled.type()) + within, rows);
                if (sampled != null) {
                  profile.add(sampled, rows);
                }
              });
    }
  }

  /** A field named a.b must not share its row with the b inside an a. */
  private static String step(String name) {
    return name.isEmpty() ? "\"\"" : name.replace("\\", "\\\\").replace(".", "\\.");
  }

  private Optional<ColumnProfile> at(String path, Map<String, ColumnProfile> known) {
    String name = path.isEmpty() ? "value" : path;
    if (known.size() >= MAX_PATHS && !known.containsKey(name)) {
      notes.add("only the first " + MAX_PATHS + " fields are covered");
      return Optional.empty();
    }
    return Optional.of(
        known.computeIfAbsent(
            name,
            key ->
                sources.isEmpty() ? profile(key.replace("\\.", ".")) : new ColumnProfile("text")));
  }

  private boolean hasRoom() {
    boolean room = rows < maxRows && characters < MAX_CHARACTERS && members < MAX_CELLS;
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

  private boolean hasPaths() {
    return !fields.isEmpty() || sources.stream().anyMatch(source -> !source.paths().isEmpty());
  }

  /** Paths bring two more columns. */
  public List<String> header() {
    return hasPaths()
        ? Stream.concat(HEADER.stream(), Stream.of("present", "types")).toList()
        : HEADER;
  }

  /** One row under the header for each column, and after it one for each of its commonest paths. */
  public Stream<List<String>> rows() {
    boolean shapes = hasPaths();
    return Stream.concat(
            telling(fields),
            sources.stream()
                .flatMap(
                    source ->
                        Stream.concat(
                            Stream.of(Map.entry(source.column().name(), source.profile())),
                            telling(source.paths())
                                .sorted(
                                    Comparator.comparingInt(path -> -path.getValue().rowsPresent()))
                                .limit(PATHS_SHOWN_OF_A_COLUMN)
                                .sorted(Map.Entry.comparingByKey()))))
        .map(
            entry ->
                Stream.of(
                        List.of(entry.getKey()),
                        entry.getValue().summary(rows),
                        shapes ? entry.getValue().shape(rows) : List.<String>of())
                    .flatMap(List::stream)
                    .toList());
  }

  private static Stream<Map.Entry<String, ColumnProfile>> telling(
      Map<String, ColumnProfile> paths) {
    return paths.entrySet().stream().filter(path -> !path.getValue().isOnlyAnObject());
  }

  public List<String> notes() {
    // A SQL engine says when it drew only a part. Elsewhere the estimate has to tell.
    boolean whole = !partial && (!sources.isEmpty() || table.estimatedRows() <= 2L * rows + 100);
    List<String> all =
        new ArrayList<>(
            List.of(
                whole
                    ? "from all " + Texts.count(rows, "row")
                    : "estimates from a sample of "
                        + Texts.count(rows, "row")
                        + (table.estimatedRows() > rows ? " of ~" + table.estimatedRows() : "")
                        + "; distinct, min and max are those of the sample"));
    if (!masked.isEmpty()) {
      all.add(Masks.note(masked));
    }
    all.addAll(notes);
    List<String> unordered =
        sources.stream()
            .filter(source -> source.paths().isEmpty() && source.profile().lacksOrder())
            .map(source -> source.column().name())
            .toList();
    if (!unordered.isEmpty()) {
      all.add("no range, and distinct by text alone: " + Texts.some(unordered, 10));
    }
    List<String> wide =
        sources.stream()
            .filter(source -> telling(source.paths()).count() > PATHS_SHOWN_OF_A_COLUMN)
            .map(source -> source.column().name())
            .toList();
    if (!wide.isEmpty()) {
      all.add("only the " + PATHS_SHOWN_OF_A_COLUMN + " commonest paths of " + Texts.some(wide, 5));
    }
    return all;
  }
}
