package mcpdb.viewer;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import mcpdb.calllog.LogSource;

/**
 * The summaries of one part of the log, and what searches have found in it. Each line is read once
 * for either.
 */
final class PartIndex {
  private static final int BLOCK = 1 << 18;

  /** Longer than any entry; a line past it is not one. */
  private static final int MAX_LINE = 48 << 20;

  private static final int LINES_PER_TASK = 2000;
  private static final int SEARCHES_KEPT = 8;

  /** Which of the first {@code searched} calls match. */
  private record Hits(BitSet matching, int searched) {}

  private final LogSource source;
  private final List<CallSummary> calls = new ArrayList<>();
  private final Map<TextSearch, Hits> searches = new LinkedHashMap<>();
  private final Map<String, Integer> tools = new HashMap<>();
  private final Map<String, Integer> connections = new HashMap<>();
  private LogSource.Part part;
  private long indexed;
  private int unreadable;

  PartIndex(LogSource source, String name) {
    this.source = source;
    this.part = new LogSource.Part(name, 0, 0);
  }

  /** Takes in what was appended, or starts again if the part is no longer the one that was read. */
  void update(LogSource.Part now, UnaryOperator<String> shared) throws IOException {
    if (now.equals(part)) {
      return;
    }
    if (now.size() < indexed || calls.isEmpty() || !isStillThere(calls.get(calls.size() - 1))) {
      calls.clear();
      tools.clear();
      connections.clear();
      searches.clear();
      indexed = 0;
      unreadable = 0;
    }
    for (int size = BLOCK; indexed < now.size(); ) {
      int wanted = (int) Math.min(size, now.size() - indexed);
      String block = new String(source.read(now.name(), indexed, wanted), ISO_8859_1);
      int from = addLines(block, shared);
      if (block.length() < size) {
        // A last line without its end is still being written, unless it is a whole entry.
        indexed +=
            from < block.length() && add(summary(block, from, block.length(), shared))
                ? block.length()
                : from;
        break;
      }
      indexed += from == 0 && size >= MAX_LINE ? size : from;
      size = from == 0 && size < MAX_LINE ? Math.min(MAX_LINE, 4 * size) : BLOCK;
    }
    part = now;
  }

  /**
   * Reads the block's whole lines side by side, since one busy day may be most of the log. Returns
   * where they end.
   */
  private int addLines(String block, UnaryOperator<String> shared) {
    List<int[]> lines = new ArrayList<>();
    int from = 0;
    for (int end; (end = block.indexOf('\n', from)) >= 0; from = end + 1) {
      if (end > from) {
        lines.add(new int[] {from, end});
      }
    }
    for (Optional<CallSummary> call :
        lines.parallelStream().map(line -> summary(block, line[0], line[1], shared)).toList()) {
      if (!add(call)) {
        unreadable++;
      }
    }
    return from;
  }

  private Optional<CallSummary> summary(
      String block, int from, int to, UnaryOperator<String> shared) {
    return CallSummary.of(
        new CallSummary.Place(part.name(), indexed + from, to - from),
        block.substring(from, to),
        shared);
  }

  private boolean add(Optional<CallSummary> summary) {
    if (summary.isEmpty()) {
      return false;
    }
    CallSummary call = summary.get();
    tools.merge(call.tool(), 1, Integer::sum);
    connections.merge(call.connection(), 1, Integer::sum);
    return calls.add(call);
  }

  private boolean isStillThere(CallSummary call) throws IOException {
    return CallSummary.of(call.place(), new String(line(source, call), ISO_8859_1), name -> name)
        .equals(Optional.of(call));
  }

  static byte[] line(LogSource source, CallSummary call) throws IOException {
    return source.read(call.place().part(), call.place().offset(), call.place().length());
  }

  /** In the order of writing. */
  List<CallSummary> calls() {
    return calls;
  }

  /** How many calls each has. */
  Map<String, Integer> tools() {
    return tools;
  }

  Map<String, Integer> connections() {
    return connections;
  }

  int unreadable() {
    return unreadable;
  }

  List<CallSummary> matching(TextSearch search) {
    Hits before = requireNonNullElse(searches.remove(search), new Hits(new BitSet(), 0));
    int fresh = calls.size() - before.searched();
    IntStream.range(0, (fresh + LINES_PER_TASK - 1) / LINES_PER_TASK)
        .parallel()
        .map(task -> before.searched() + task * LINES_PER_TASK)
        .mapToObj(from -> search(search, from, Math.min(calls.size(), from + LINES_PER_TASK)))
        .forEachOrdered(before.matching()::or);
    searches.put(search, new Hits(before.matching(), calls.size()));
    if (searches.size() > SEARCHES_KEPT) {
      searches.remove(searches.keySet().iterator().next());
    }
    return before.matching().stream().mapToObj(calls::get).toList();
  }

  private BitSet search(TextSearch search, int from, int to) {
    BitSet matching = new BitSet();
    byte[] block = new byte[0];
    long start = 0;
    try {
      for (int i = from; i < to; i++) {
        CallSummary.Place place = calls.get(i).place();
        if (place.offset() + place.length() > start + block.length) {
          start = place.offset();
          block = source.read(place.part(), start, Math.max(BLOCK, place.length()));
        }
        int at = (int) (place.offset() - start);
        matching.set(
            i,
            at + place.length() <= block.length
                && search.matches(block, at, place.length(), calls.get(i).replyStart()));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return matching;
  }
}
