package mcpdb.cli;

import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import mcpdb.connection.Destination;
import mcpdb.domain.catalog.Catalog;
import mcpdb.domain.catalog.Table;
import mcpdb.domain.error.ErrorKind;
import mcpdb.domain.mask.MaskedCatalog;
import mcpdb.domain.mask.Masks;
import mcpdb.domain.text.CloseNames;
import mcpdb.domain.text.Texts;
import mcpdb.driver.Family;
import mcpdb.notes.Note;
import mcpdb.notes.NoteIndex;
import mcpdb.notes.Notes;
import mcpdb.tool.Reply;
import mcpdb.tool.TeamNotes;

/**
 * What {@code doctor} says of a connection's notes: names that are gone, and saved queries that no
 * longer plan.
 */
final class NoteCheck {
  private static final int MOST_LINES = 30;
  private static final Pattern IN_CODE =
      Pattern.compile("`([\\p{L}_][\\p{L}\\p{N}_]*+(?:\\.[\\p{L}_][\\p{L}\\p{N}_]*+)++)`");
  private static final Pattern FIRST_CELL =
      Pattern.compile("(?m)^(?:\\||[-*])\\s*`([\\p{L}_][\\p{L}\\p{N}_]*+)`");
  private final Application application;
  private final Destination destination;
  private final Set<String> stale = new LinkedHashSet<>();
  private int planned;
  private int unplanned;

  private NoteCheck(Application application, Destination destination) {
    this.application = application;
    this.destination = destination;
  }

  /** {@code unfiltered} has the columns of all tables, hidden ones too. */
  static Health examine(
      Application application,
      Destination destination,
      Supplier<Catalog> unfiltered,
      List<String> lines) {
    Notes notes = new TeamNotes().of(destination.profile());
    if (notes.equals(Notes.NONE) && destination.profile().notes().isEmpty()) {
      return Health.SOUND;
    }
    notes.problems().forEach(problem -> lines.add("ERROR: notes not read: " + problem));
    NoteCheck check = new NoteCheck(application, destination);
    if (!notes.all().isEmpty()) {
      check.all(notes, unfiltered.get());
    }
    lines.add(
        "notes: "
            + notes.all().size()
            + " read; valid saved queries: "
            + check.planned
            + (check.unplanned == 0 ? "" : "; fenced blocks not tried: " + check.unplanned));
    Texts.some(List.copyOf(check.stale), MOST_LINES, rest -> "and " + rest + " more")
        .forEach(line -> lines.add("  WARNING: " + application.redactor().redact(line)));
    return !notes.problems().isEmpty()
        ? Health.FAULTY
        : check.stale.isEmpty() ? Health.SOUND : Health.DOUBTFUL;
  }

  private void all(Notes notes, Catalog unfiltered) {
    Masks masks = application.drivers().masks(destination);
    Catalog catalog = MaskedCatalog.of(unfiltered, masks);
    NoteIndex index = new NoteIndex(notes, catalog, masks);
    List<String> tables = catalog.tables().stream().map(table -> table.name().name()).toList();
    Set<String> gone = new HashSet<>();
    for (Note note : index.visible()) {
      Optional<NoteIndex.Subject> subject = index.likelySubject(note);
      if (subject.isPresent()) {
        column(note, subject.get());
      } else if (note.exact()) {
        if (gone.stream().noneMatch(table -> note.name().startsWith(table + "."))
            && gone.add(note.name())) {
          report(note, "there is no table for " + note.name());
        }
      } else if (note.name().matches("\\p{Ll}+")) {
        List<String> close = CloseNames.closest(note.name(), tables);
        if (!close.isEmpty()) {
          report(
              note,
              "no table has this name, so it is read as a term. Was "
                  + close.get(0)
                  + " meant? If it is a term, give it a capital.");
        }
      }
      note.joins().stream()
          .flatMap(join -> join.pairs().stream())
          .flatMap(pair -> Stream.of(pair.left(), pair.right()))
          .filter(name -> !name.equals(note.name()))
          .forEach(
              name ->
                  index
                      .subject(name)
                      .ifPresentOrElse(
                          found -> column(note, found),
                          () -> report(note, "there is no table for " + name)));
      IN_CODE
          .matcher(note.text())
          .results()
          .forEach(name -> index.subject(name.group(1)).ifPresent(found -> column(note, found)));
      subject
          .filter(found -> found.column().isEmpty())
          .ifPresent(found -> listedColumns(note, found.table()));
      note.queries()
          .forEach(
              query ->
                  plan(note, query, subject.map(found -> found.table().name().name()).orElse("")));
    }
  }

  private void column(Note note, NoteIndex.Subject subject) {
    if (!subject.exists()) {
      report(note, subject.table().name() + " has no column " + subject.column());
    }
  }

  private void plan(Note note, Note.Query query, String table) {
    Family family = application.drivers().engine(destination).family();
    boolean sql = family == Family.SQL;
    if (!query
        .language()
        .matches(sql ? "|.*sql.*|postgres|mariadb|clickhouse" : "|js.*|javascript|mongo.*")) {
      unplanned++;
      return;
    }
    Reply reply =
        application
            .toolbox()
            .unobserved(
                "explain_query",
                Map.of(
                    "query",
                    query.text(),
                    "table",
                    sql ? "" : table,
                    "connection",
                    destination.profile().name()));
    // Not every read has a plan, and a filter alone does not name its collection.
    if (reply
        .error()
        .filter(kind -> kind == ErrorKind.INVALID_ARGUMENT || kind == ErrorKind.WRONG_ENGINE)
        .isPresent()) {
      unplanned++;
    } else if (reply.error().isPresent()) {
      report(note, "its saved query does not plan. " + Texts.brief(reply.text(), 300));
    } else {
      planned++;
    }
  }

  private void report(Note note, String problem) {
    stale.add(note.place() + " (" + note.title() + "): " + problem);
  }

  /** A table or list whose entries start with names is one of columns if most of them are. */
  private void listedColumns(Note note, Table table) {
    List<NoteIndex.Subject> listed =
        FIRST_CELL
            .matcher(note.text())
            .results()
            .map(name -> new NoteIndex.Subject(table, name.group(1)))
            .toList();
    if (listed.stream().filter(NoteIndex.Subject::exists).count() * 2 >= listed.size()) {
      listed.forEach(subject -> column(note, subject));
    }
  }
}
