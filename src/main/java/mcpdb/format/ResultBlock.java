package mcpdb.format;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntPredicate;
import mcpdb.domain.mask.Masks;
import mcpdb.domain.rows.ResultColumn;
import mcpdb.domain.rows.RowSink;
import mcpdb.domain.text.Texts;
import org.jspecify.annotations.Nullable;

/**
 * One result on its way into a reply. It stops the reading as soon as no further row could be
 * shown.
 */
final class ResultBlock implements RowSink {
  /**
   * Rows are dropped before a cell is cut below this, which keeps keys, hashes and timestamps
   * whole.
   */
  private static final int SHORTEST_CELL = 64;

  private static final int ALL = Integer.MAX_VALUE;

  /**
   * Fetching more than this, to show a few kilobytes of it, would only load the server and the
   * link.
   */
  private static final long MOST_FETCHED = 128L << 20;

  private static final int MAX_NOTES = 5;

  /** Each of a million documents may bring a name of its own. */
  private static final int MAX_MASKED = 10_000;

  private static final String SHORTENED = "long values shortened to fit the reply";

  private final int maxRows;
  private final int budget;
  private final String howToGetMore;
  private final Optional<Results.Summary> excerpt;
  private final List<Line> lines = new ArrayList<>();
  private final Set<String> notes = new LinkedHashSet<>();
  private final Set<String> masked = new LinkedHashSet<>();
  private @Nullable CsvLine header;
  private int unshownNotes;
  private long leastSize;
  private long heldSize;
  private long fetchedSize;
  private boolean more;
  private boolean full;

  ResultBlock(int maxRows, int budget, String howToGetMore, Optional<Results.Summary> excerpt) {
    this.excerpt = excerpt;
    this.maxRows = maxRows;
    this.budget = budget;
    this.howToGetMore = howToGetMore;
  }

  @Override
  public int maxRows() {
    return maxRows;
  }

  @Override
  public void columns(List<ResultColumn> columns) {
    header = new CsvLine(columns.stream().map(ResultColumn::name).toArray(String[]::new));
    lines.clear();
    leastSize = 0;
    heldSize = 0;
    fetchedSize = 0;
    more = false;
    full = false;
  }

  @Override
  public boolean row(@Nullable String[] cells) {
    return hasRoom() && add(new CsvLine(cells));
  }

  @Override
  public boolean item(String json) {
    return hasRoom() && add(JsonLine.of(json, SHORTEST_CELL, budget));
  }

  @Override
  public void masked(Collection<String> names) {
    if (masked.size() < MAX_MASKED) {
      masked.addAll(names);
    }
  }

  @Override
  public boolean isCut() {
    return more || full;
  }

  @Override
  public void more() {
    more = true;
  }

  @Override
  public void note(String text) {
    String note = Texts.brief(text, Math.min(600, budget / 20));
    if (notes.size() < MAX_NOTES) {
      notes.add(note);
    } else if (!notes.contains(note)) {
      unshownNotes++;
    }
  }

  private boolean hasRoom() {
    more |= lines.size() >= maxRows;
    return lines.size() < maxRows && !full;
  }

  private boolean add(Line line) {
    leastSize += line.size(SHORTEST_CELL);
    if ((leastSize > budget || fetchedSize > MOST_FETCHED) && !lines.isEmpty()) {
      full = true;
      return false;
    }
    lines.add(line);
    long size = line.size(ALL);
    heldSize += size;
    fetchedSize += size;
    if (heldSize > 4L * budget) {
      int cap = greatest(SHORTEST_CELL, budget, c -> size(c) <= budget) + 1;
      lines.forEach(held -> held.release(cap));
      heldSize = size(ALL);
    }
    return true;
  }

  private long size(int cap) {
    return lines.stream().mapToLong(line -> line.size(cap)).sum();
  }

  /** About how many bytes the block needs to be whole. */
  long demand() {
    return heldSize + (header == null ? 0 : header.size(ALL));
  }

  /**
   * The block in at most {@code bytes}: the longest cells are shortened first, then rows are
   * dropped, then columns.
   */
  String render(String label, int bytes) {
    int rows = lines.size();
    String whole = text(label, rows, ALL, ALL);
    if (fits(whole, bytes)) {
      return whole;
    }
    if (fits(text(label, rows, SHORTEST_CELL, ALL), bytes)) {
      return text(
          label,
          rows,
          greatest(SHORTEST_CELL, bytes, cap -> fits(text(label, rows, cap, ALL), bytes)),
          ALL);
    }
    int least = Math.min(1, rows);
    int kept = greatest(least, rows, count -> fits(text(label, count, SHORTEST_CELL, ALL), bytes));
    String fewer = text(label, kept, SHORTEST_CELL, ALL);
    return fits(fewer, bytes)
        ? fewer
        : text(
            label,
            least,
            SHORTEST_CELL,
            greatest(1, bytes, width -> fits(text(label, least, SHORTEST_CELL, width), bytes)));
  }

  private String text(String label, int rows, int cap, int width) {
    StringBuilder out = new StringBuilder((int) Math.min(heldSize, budget) + 256);
    if (header != null) {
      header.write(out, ALL, width);
    }
    boolean shortened = false;
    for (Line line : lines.subList(0, rows)) {
      line.write(out, cap, width);
      shortened |= (cap != ALL || heldSize > budget / 2) && line.isShortened(cap);
    }
    out.append(out.isEmpty() ? "" : "\n")
        .append(
            excerpt.isPresent()
                ? excerpt.get().of(rows, label)
                : Texts.count(rows, "row") + " · " + label);
    if (excerpt.isEmpty() && (full || rows < lines.size())) {
      out.append(" · more rows exist: the reply is full, so select less of each or page on");
    } else if (more) {
      out.append(" · more rows exist: ").append(howToGetMore);
    }
    if (width != ALL) {
      out.append(
          header == null
              ? " · cut off to fit the reply: ask for fewer fields"
              : " · only the first " + width + " of " + header.cells.length + " columns fit");
    }
    if (!masked.isEmpty()) {
      out.append(" · ").append(Texts.brief(Masks.note(masked), Math.min(600, budget / 10)));
    }
    if (shortened) {
      out.append(" · ").append(SHORTENED);
    }
    for (String note : notes) {
      out.append(" · ").append(note);
    }
    if (unshownNotes > 0) {
      out.append(" · and ").append(unshownNotes).append(" more");
    }
    return out.toString();
  }

  private static boolean fits(String text, int bytes) {
    return 3L * text.length() <= bytes || Texts.utf8Length(text) <= bytes;
  }

  /** The greatest number in the range that passes, or else the lowest. */
  private static int greatest(int lowest, int highest, IntPredicate passes) {
    int low = lowest;
    int high = highest;
    while (low < high) {
      int middle = low + (high - low + 1) / 2;
      if (passes.test(middle)) {
        low = middle;
      } else {
        high = middle - 1;
      }
    }
    return low;
  }
}
