package mcpdb.format;

import java.util.List;
import mcpdb.domain.text.Texts;

/** A reply that is prose, not rows. */
public final class Report {
  private Report() {}

  /**
   * The lines, an empty line and the status line, within the byte cap.
   *
   * @param howToNarrow what to do when lines had to be left out
   */
  public static String render(List<String> lines, String status, String howToNarrow, int budget) {
    int room = budget - Texts.utf8Length(status + howToNarrow) - 64;
    StringBuilder out = new StringBuilder();
    for (int i = 0; i < lines.size(); i++) {
      String line = Texts.shorten(lines.get(i), budget / 4);
      room -= Texts.utf8Length(line) + 1;
      if (room < 0) {
        return out
            + "\n"
            + status
            + " · "
            + Texts.count(lines.size() - i, "more line")
            + " did not fit: "
            + howToNarrow;
      }
      out.append(line).append('\n');
    }
    return out + (lines.isEmpty() ? "" : "\n") + status;
  }
}
