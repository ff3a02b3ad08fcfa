package mcpdb.notes;

import static java.util.stream.Collectors.toSet;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import mcpdb.domain.catalog.Catalog;
import mcpdb.domain.catalog.Column;
import mcpdb.domain.catalog.JoinUse;
import mcpdb.domain.catalog.Table;
import mcpdb.domain.catalog.TableName;
import mcpdb.domain.mask.Masks;
import mcpdb.domain.mask.Passwords;
import mcpdb.domain.text.Texts;
import mcpdb.domain.text.Words;
import mcpdb.schema.TableNames;

/** Notes, tied to the tables of one catalog. */
public final class NoteIndex {
  private static final int MOST_CHARACTERS = 4000;
  private static final Pattern PART = Pattern.compile("\"[^\"]++\"|\\[[^]]++]|`[^`]++`|[^.]++");

  /**
   * What a name in a note stands for.
   *
   * @param column empty for the table itself; it need not exist
   */
  public record Subject(Table table, String column) {
    /** Meaningful only if the catalog holds all of the table's columns. */
    public boolean exists() {
      return column.isEmpty() || table.column(column).isPresent();
    }
  }

  public static final NoteIndex EMPTY =
      new NoteIndex(Notes.NONE, Catalog.of(List.of(), List.of()), Masks.DEFAULT);
  private final TableNames tables;
  private final Notes notes;
  private final Masks masks;
  private final String defaultSchema;
  private final Set<String> schemas;

  public NoteIndex(Notes notes, Catalog catalog, Masks masks) {
    this.notes = notes;
    this.masks = masks;
    this.tables = new TableNames(catalog);
    this.defaultSchema = catalog.defaultSchema();
    this.schemas =
        catalog.tables().stream()
            .map(table -> catalog.qualified(table.name()).schema().toLowerCase(Locale.ROOT))
            .collect(toSet());
  }

  /** Without those on hidden tables. */
  public List<Note> visible() {
    return notes.all().stream()
        .filter(note -> !namesHidden(note.name()) && !namesHidden(note.within()))
        .toList();
  }

  private boolean namesHidden(String name) {
    List<String> parts = masks.hidden().isEmpty() ? List.of() : parts(name);
    return IntStream.range(0, Math.min(2, parts.size()))
        .anyMatch(
            at ->
                masks.hides(new TableName(at == 0 ? defaultSchema : parts.get(0), parts.get(at))));
  }

  private static List<String> parts(String name) {
    return PART.matcher(name)
        .results()
        .map(part -> part.group().replaceAll("^[\"`\\[]|[\"`\\]]$", ""))
        .toList();
  }

  /** Empty for a term. Under a table's heading, a column's name alone is enough. */
  public Optional<Subject> subject(Note note) {
    Optional<Subject> below =
        note.within().isEmpty()
            ? Optional.empty()
            : subject(note.within()).filter(parent -> parent.column().isEmpty());
    return below
        .flatMap(
            parent ->
                parent
                    .table()
                    .column(note.name())
                    .map(column -> new Subject(parent.table(), column.name())))
        .or(() -> subject(note.title()).filter(Subject::exists))
        .or(() -> subject(note.name()))
        .or(
            () ->
                below
                    .filter(parent -> note.exact())
                    .map(parent -> new Subject(parent.table(), note.name())));
  }

  /**
   * The longest start of the dotted name that is a table. dbt names the schema of whoever ran it,
   * so one that is not here is passed over.
   */
  public Optional<Subject> subject(String name) {
    List<String> parts = parts(name);
    for (int skipped = 0; skipped < Math.min(2, parts.size()); skipped++) {
      for (int end = parts.size(); end > skipped; end--) {
        List<String> table = parts.subList(skipped, end);
        List<Table> found =
            table.size() == 2
                ? tables.matching(new TableName(table.get(0), table.get(1)))
                : List.of();
        found = found.isEmpty() ? tables.matching(TableName.of(String.join(".", table))) : found;
        if (found.size() == 1) {
          String column = String.join(".", parts.subList(end, parts.size()));
          return Optional.of(
              new Subject(
                  found.get(0), found.get(0).column(column).map(Column::name).orElse(column)));
        }
      }
      if (schemas.contains(parts.get(0).toLowerCase(Locale.ROOT))) {
        break;
      }
    }
    return Optional.empty();
  }

  /** The joins whose tables are here. */
  public List<JoinUse> joins() {
    return visible().stream()
        .flatMap(note -> note.joins().stream().flatMap(join -> resolve(note, join).stream()))
        .toList();
  }

  private Optional<JoinUse> resolve(Note note, Note.Join join) {
    List<Subject> left = new ArrayList<>();
    List<Subject> right = new ArrayList<>();
    for (Note.Equality pair : join.pairs()) {
      Subject a = subject(pair.left()).orElse(null);
      Subject b = subject(pair.right()).orElse(null);
      if (a == null || b == null) {
        return Optional.empty();
      }
      boolean swapped = !left.isEmpty() && !left.get(0).table().name().equals(a.table().name());
      left.add(swapped ? b : a);
      right.add(swapped ? a : b);
    }
    return Optional.of(
        new JoinUse(JoinUse.Kind.NOTE, note.title(), 1, side(left), side(right), join.further()));
  }

  private static JoinUse.Side side(List<Subject> columns) {
    return new JoinUse.Side(
        columns.get(0).table().name(), columns.stream().map(Subject::column).toList());
  }

  /**
   * The lines that follow a table's description: its own notes and its columns', and the titles of
   * those that mention it.
   */
  public List<String> describe(Table table) {
    List<String> lines = new ArrayList<>();
    List<String> mentions = new ArrayList<>();
    Pattern named = Words.whole(table.name().name());
    for (Note note : visible()) {
      Optional<Subject> subject =
          subject(note).filter(each -> each.table().name().equals(table.name()));
      if (subject.isPresent()) {
        lines.add(
            "note"
                + Texts.part(" on ", subject.get().column())
                + (subject.get().exists() ? "" : " (no such column now)")
                + ": "
                + shown(note).replace("\n", "\n  "));
      } else if (!note.exact() || !note.joins().isEmpty() || !note.queries().isEmpty()) {
        if (note.within().equalsIgnoreCase(table.name().name())
            || named.matcher(note.text()).find()) {
          mentions.add(note.title());
        }
      }
    }
    if (!mentions.isEmpty()) {
      lines.add("also in the notes (read one with search_schema): " + Texts.some(mentions, 20));
    }
    return lines;
  }

  /** Its text for a reply. A saved query is never cut, because a part of it would run too. */
  public static String shown(Note note) {
    return Passwords.mask(
        note.queries().isEmpty() ? Texts.shorten(note.text(), MOST_CHARACTERS) : note.text());
  }

  /**
   * For a catalog of only some tables: whether a note that seems to be about one of them may be
   * about another of the database's.
   */
  public boolean needsAllTables() {
    return visible().stream()
        .anyMatch(
            note ->
                subject(note)
                    .filter(
                        subject -> {
                          TableName table = subject.table().name();
                          String first = parts(note.name()).stream().findFirst().orElse("");
                          return note.name().equalsIgnoreCase(subject.column())
                              ? !table.schema().isEmpty()
                              : !first.equalsIgnoreCase(
                                      table.schema().isEmpty() ? table.name() : table.schema())
                                  && !first.equalsIgnoreCase(defaultSchema);
                        })
                    .isPresent());
  }

  /**
   * As {@link #subject(Note)}, where the catalog holds only some columns: one word in lower case
   * under a table's heading is taken for one.
   */
  public Optional<Subject> likelySubject(Note note) {
    return subject(note)
        .or(
            () ->
                note.name().matches("\\p{Ll}\\w*") && !note.within().isEmpty()
                    ? subject(note.within() + "." + note.name())
                    : Optional.empty());
  }
}
