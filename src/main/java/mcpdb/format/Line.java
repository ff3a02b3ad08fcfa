package mcpdb.format;

import java.util.Arrays;
import mcpdb.domain.text.Texts;
import org.jspecify.annotations.Nullable;

/**
 * One row or document whose long texts can be shortened. A cap is the most characters that a text
 * keeps.
 */
abstract class Line {
  /** Shortening a text by less than its mark would lengthen it. */
  private static final int MARK_LENGTH = 16;

  final @Nullable String[] cells;
  private long @Nullable [] dropped;

  Line(@Nullable String[] cells) {
    this.cells = cells;
  }

  /** Writes the line, of at most {@code width} columns, and its line end. */
  abstract void write(StringBuilder out, int cap, int width);

  /** The characters around the cells, at least. */
  abstract long frame();

  /** No more than the bytes that the line takes under this cap. */
  final long size(int cap) {
    long size = frame();
    for (String cell : cells) {
      size += cell == null ? 4 : Math.min(cell.length(), cap);
    }
    return size;
  }

  /** Lets go of what no reply under this cap can show. */
  final void release(int cap) {
    for (int i = 0; i < cells.length; i++) {
      String cell = cells[i];
      if (cell != null && cell.length() - MARK_LENGTH > cap) {
        int end = Texts.boundary(cell, cap);
        if (dropped == null) {
          dropped = new long[cells.length];
        }
        dropped[i] += cell.codePointCount(end, cell.length());
        cells[i] = cell.substring(0, end);
      }
    }
  }

  final boolean isShortened(int cap) {
    return dropped != null
        || Arrays.stream(cells).anyMatch(cell -> cell != null && cell.length() - MARK_LENGTH > cap);
  }

  final @Nullable String shown(int index, int cap) {
    String cell = cells[index];
    long gone = dropped == null ? 0 : dropped[index];
    if (cell == null || (gone == 0 && cell.length() - MARK_LENGTH <= cap)) {
      return cell;
    }
    int end = cell.length() > cap ? Texts.boundary(cell, cap) : cell.length();
    return cell.substring(0, end) + Texts.cutMark(gone + cell.codePointCount(end, cell.length()));
  }
}
