package mcpdb.format;

import java.util.ArrayList;
import java.util.List;
import mcpdb.domain.text.Texts;
import mcpdb.json.Json;

/**
 * A JSON value whose long strings are its cells, so that it stays valid when they are shortened.
 */
final class JsonLine extends Line {
  /** The JSON before, between and after the cells. */
  private final List<String> frames;

  private final long frame;

  /** How much of a value too large for any reply was not kept. */
  private final long unread;

  private JsonLine(List<String> frames, List<String> cells, long frame, long unread) {
    super(cells.toArray(String[]::new));
    this.frames = frames;
    this.frame = frame;
    this.unread = unread;
  }

  /**
   * Strings longer than {@code shortest} become cells. Reading stops once no reply of {@code
   * budget} bytes could hold more.
   */
  static JsonLine of(String json, int shortest, int budget) {
    List<String> frames = new ArrayList<>();
    List<String> cells = new ArrayList<>();
    long frame = 1;
    int from = 0;
    int open = json.indexOf('"');
    while (open >= 0 && frame + open - from + (long) cells.size() * shortest <= budget) {
      int end = stringEnd(json, open);
      if (end - open > shortest && !json.startsWith(":", end)) {
        frames.add(json.substring(from, open));
        frame += open - from;
        cells.add(Json.text(Json.parse(json.substring(open, end))));
        from = end;
      }
      open = json.indexOf('"', end);
    }
    int kept = (int) Math.min(json.length(), (long) from + budget);
    frames.add(json.substring(from, kept));
    return new JsonLine(frames, cells, frame + kept - from, json.length() - kept);
  }

  private static int stringEnd(String json, int open) {
    int at = open + 1;
    while (json.charAt(at) != '"') {
      at += json.charAt(at) == '\\' ? 2 : 1;
    }
    return at + 1;
  }

  @Override
  long frame() {
    return frame;
  }

  /**
   * A value's columns are its characters: one that is too wide is cut off, and is then no longer
   * JSON.
   */
  @Override
  void write(StringBuilder out, int cap, int width) {
    int start = out.length();
    for (int i = 0; i < cells.length; i++) {
      out.append(frames.get(i)).append(Json.write(shown(i, cap)));
    }
    out.append(frames.get(cells.length));
    if (out.length() - start > width || unread > 0) {
      int end = start + Texts.boundary(out.substring(start), Math.min(width, out.length() - start));
      long cut = unread + out.length() - end;
      out.setLength(end);
      out.append(Texts.cutMark(cut));
    }
    out.append('\n');
  }
}
