package mcpdb.notes;

import java.util.List;
import mcpdb.domain.text.Texts;

/**
 * Everything that one setting's files hold.
 *
 * @param problems why a file was not read
 */
public record Notes(List<Note> all, List<String> problems) {
  public static final Notes NONE = new Notes(List.of(), List.of());

  /** For a status line. */
  public List<String> remarks() {
    return problems.isEmpty()
        ? List.of()
        : List.of("the team's notes were not all read: " + Texts.some(problems, 2));
  }
}
