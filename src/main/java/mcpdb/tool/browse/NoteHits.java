package mcpdb.tool.browse;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import mcpdb.domain.catalog.TableName;
import mcpdb.notes.Note;
import mcpdb.notes.NoteIndex;
import mcpdb.schema.SchemaSearch;

/** The notes that match a search, as hits among those of the catalog. */
final class NoteHits {
  private static final int IN_FULL = 3;
  private static final int CELL = 120;

  /**
   * What somebody took the trouble to define is more likely meant than a name that happens to
   * match.
   */
  private static final double WEIGHT = 1.2;

  private final Map<SchemaSearch.Hit, Note> notes = new LinkedHashMap<>();
  private final List<String> inFull = new ArrayList<>();
  private int printed;

  NoteHits(NoteIndex index, SchemaSearch search) {
    for (Note note : index.visible()) {
      if (search.score(note.title(), note.text()) > 0) {
        Optional<NoteIndex.Subject> subject = index.likelySubject(note);
        // A name that matches nothing here, as in a dbt model that was never built, is no term.
        String name =
            subject
                .map(
                    each ->
                        each.column().isEmpty()
                            ? each.table().name().name()
                            : each.table().name().name() + " " + each.column())
                .orElse(note.exact() ? "" : note.title());
        boolean onColumn = subject.filter(each -> !each.column().isEmpty()).isPresent();
        double score =
            onColumn && search.score(subject.orElseThrow().column(), note.text()) == 0
                ? 0
                : search.score(name, note.text()) * (onColumn ? 1 : WEIGHT);
        if (score > 0 && (!name.isEmpty() || !note.queries().isEmpty())) {
          notes.put(
              new SchemaSearch.Hit(
                  subject.map(each -> each.table().name()).orElse(TableName.of(note.title())),
                  subject.map(NoteIndex.Subject::column).orElse(""),
                  note.queries().isEmpty() ? "note" : "saved query",
                  NoteIndex.shown(note),
                  List.of(),
                  score),
              note);
        }
      }
    }
  }

  Collection<SchemaSearch.Hit> all() {
    return notes.keySet();
  }

  /**
   * The hit for the table of results. The best notes that are too long for a cell are kept for
   * {@link #inFull}.
   */
  SchemaSearch.Hit listed(SchemaSearch.Hit hit) {
    Note note = notes.get(hit);
    if (note == null
        || printed == IN_FULL
        || (hit.comment().length() <= CELL && note.queries().isEmpty())) {
      return hit;
    }
    printed++;
    inFull.addAll(
        inFull.isEmpty() ? List.of("# " + note.title()) : List.of("", "# " + note.title()));
    inFull.addAll(hit.comment().lines().toList());
    return new SchemaSearch.Hit(
        hit.table(), hit.column(), hit.type(), "in full below", List.of(), hit.score());
  }

  List<String> inFull() {
    return inFull;
  }
}
