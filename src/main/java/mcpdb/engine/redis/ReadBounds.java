package mcpdb.engine.redis;

import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.IntFunction;
import mcpdb.domain.call.Lease;
import mcpdb.domain.call.Limits;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.text.Texts;
import mcpdb.validation.keyvalue.BinaryText;
import mcpdb.validation.keyvalue.Command;

/**
 * Keeps a read small at the server, which runs one command at a time and cannot be interrupted. A
 * range is narrowed to what a reply can show; a whole value is measured first, and refused if it is
 * huge.
 */
final class ReadBounds {
  private static final long MOST_ELEMENTS = 10_000;
  private static final long MOST_COMBINED = 100_000;
  private static final long MOST_STRING_BYTES = 4 << 20;
  private static final Set<String> WHOLE_RANGES =
      Set.of("0 -1", "- +", "+ -", "-INF +INF", "+INF -INF", "-INF INF", "INF -INF");

  private final Nodes nodes;
  private final Lease lease;
  private final Command command;
  private final String key;

  /** One more than a reply shows, so that the cut is announced. */
  private final long cap;

  private ReadBounds(Nodes nodes, Lease lease, Command command, int maxRows) {
    this.nodes = nodes;
    this.lease = lease;
    this.command = command;
    this.key = command.word(1);
    this.cap = maxRows + 1L;
  }

  /**
   * The command to send in place of this one. Malformed arguments are left for the server to word.
   */
  static Command apply(Nodes nodes, Lease lease, Command command, int maxRows) {
    return command.size() < 2 ? command : new ReadBounds(nodes, lease, command, maxRows).bounded();
  }

  private Command bounded() {
    return switch (command.name()) {
      case "GET", "MGET" -> strings(command.words().subList(1, command.size()));
      case "GETRANGE", "SUBSTR" -> substring();
      case "HGETALL", "HKEYS", "HVALS" ->
          whole("HLEN", rows -> Command.of("HSCAN", key, 0, "COUNT", rows));
      case "SMEMBERS" -> whole("SCARD", rows -> Command.of("SSCAN", key, 0, "COUNT", rows));
      case "DUMP" -> weighed("sample_table");
      case "JSON.GET" ->
          command.size() == 2 || Set.of("$", ".").contains(command.word(command.size() - 1))
              ? weighed(Command.of("JSON.OBJKEYS", key) + ", then JSON.GET with a path")
              : command;
      case "LRANGE" -> byIndex("LLEN");
      case "ZRANGE", "ZREVRANGE" ->
          command.find("BYSCORE", 4) > 0 || command.find("BYLEX", 4) > 0
              ? byValue("ZCARD", "LIMIT", 0)
              : byIndex("ZCARD");
      case "ZRANGEBYSCORE", "ZREVRANGEBYSCORE", "ZRANGEBYLEX", "ZREVRANGEBYLEX" ->
          byValue("ZCARD", "LIMIT", 0);
      case "XRANGE", "XREVRANGE" -> byValue("XLEN", "COUNT");
      case "XREAD" ->
          command.keyword(1).equals("COUNT") ? count(2) : command.insert(1, "COUNT", cap);
      case "XPENDING" -> count(command.keyword(3).equals("IDLE") ? 7 : 5);
      case "XINFO STREAM" -> count(5);
      case "LPOS", "VSIM" ->
          command.find("COUNT", 3) > 0 ? count(command.find("COUNT", 3) + 1) : command;
      case "VRANGE" -> command.size() == 4 ? command.append(cap) : count(4);
      case "CLUSTER GETKEYSINSLOT" -> count(3);
      case "SRANDMEMBER", "HRANDFIELD", "ZRANDMEMBER", "VRANDMEMBER", "ARLASTITEMS" ->
          command.number(2).isEmpty()
              ? command
              : command.with(2, Math.max(-cap, Math.min(cap, command.number(2).getAsLong())));
      case "GEOSEARCH", "GEORADIUS_RO", "GEORADIUSBYMEMBER_RO" -> nearby();
      case "SUNION", "SDIFF", "SINTER" -> combined(1, command.size() - 1);
      case "ZUNION", "ZDIFF", "ZINTER", "SINTERCARD", "ZINTERCARD" ->
          combined(2, command.number(1).orElse(0));
      case "SORT_RO" -> combined(1, 1);
      default -> command;
    };
  }

  private Command strings(List<String> keys) {
    List<Response> lengths = nodes.readEach(lease, keys, each -> Command.of("STRLEN", each));
    long total = 0;
    for (int i = 0; i < keys.size(); i++) {
      if (lengths.get(i).number() > MOST_STRING_BYTES) {
        throw hugeString(keys.get(i), lengths.get(i).number());
      }
      total += lengths.get(i).number();
    }
    if (total > Limits.MAX_BUFFERED_BYTES) {
      throw ToolException.tooLarge("the sum of these values");
    }
    return command;
  }

  private Command substring() {
    Optional<Span> span = excess("STRLEN", MOST_STRING_BYTES);
    if (span.isPresent()) {
      throw hugeString(key, span.get().ofLength());
    }
    return command;
  }

  private static ToolException hugeString(String key, long length) {
    return huge(key, Texts.bytes((double) length), Command.of("GETRANGE", key, 0, 9999));
  }

  /** {@code paged} gives the command that reads the first so many elements. */
  private Command whole(String lengthCommand, IntFunction<Command> paged) {
    List<Response> size =
        nodes.read(
            lease, List.of(Command.of(lengthCommand, key), Command.of("MEMORY", "USAGE", key)));
    if (size.get(0).number() > MOST_ELEMENTS) {
      throw huge(key, size.get(0).number() + " elements", paged.apply(100));
    }
    if (!size.get(0).failed()
        && size.get(1).number() > Limits.MAX_BUFFERED_BYTES
        && !command.name().equals("HKEYS")) {
      // Few elements and large ones: a page of a hundred would be too large again.
      throw huge(key, Texts.bytes((double) size.get(1).number()), paged.apply(1));
    }
    return command;
  }

  private Command weighed(String paged) {
    long bytes = nodes.read(lease, Command.of("MEMORY", "USAGE", key)).number();
    if (bytes > Limits.MAX_BUFFERED_BYTES) {
      throw huge(key, Texts.bytes((double) bytes), paged);
    }
    return command;
  }

  private static ToolException huge(String key, String size, Object paged) {
    return ToolException.refused(
        Texts.brief(BinaryText.name(key), 200)
            + " is too large to read whole ("
            + size
            + "). Read it in parts: "
            + paged);
  }

  private boolean isWholeRange() {
    return WHOLE_RANGES.contains(command.keyword(2) + " " + command.keyword(3));
  }

  private record Span(long first, long ofLength) {}

  /** The positions that the third and fourth words mean, if they are more than {@code most}. */
  private Optional<Span> excess(String lengthCommand, long most) {
    OptionalLong start = command.number(2);
    OptionalLong stop = command.number(3);
    if (start.isEmpty() || stop.isEmpty()) {
      return Optional.empty();
    }
    long first = start.getAsLong();
    long last = stop.getAsLong();
    if ((first < 0) == (last < 0) && last - first < most) {
      return Optional.empty();
    }
    long length = nodes.read(lease, Command.of(lengthCommand, key)).number();
    long from = first < 0 ? Math.max(0, length + first) : first;
    long to = last < 0 ? Math.max(-1, length + last) : Math.min(last, length - 1);
    return length > 0 && to - from >= most ? Optional.of(new Span(from, length)) : Optional.empty();
  }

  private Command byIndex(String lengthCommand) {
    if (isWholeRange()) {
      whole(lengthCommand, rows -> command.with(3, rows - 1));
      return command.with(3, cap - 1);
    }
    return excess(lengthCommand, cap)
        .map(span -> command.with(2, span.first()).with(3, span.first() + cap - 1))
        .orElse(command);
  }

  /** {@code option} is the words that stand before a count. */
  private Command byValue(String lengthCommand, Object... option) {
    int at = command.find(option[0].toString(), 4);
    if (at > 0) {
      return count(at + option.length);
    }
    if (isWholeRange()) {
      whole(lengthCommand, rows -> command.append(option).append(rows));
    }
    return command.size() < 4 ? command : command.append(option).append(cap);
  }

  /** A count below zero means no limit, and so does zero for some commands. */
  private Command count(int position) {
    long count = command.number(position).orElse(1);
    boolean all =
        count < 0
            || (count == 0 && Set.of("XREAD", "XINFO STREAM", "LPOS").contains(command.name()));
    return count > cap || all ? command.with(position, cap) : command;
  }

  private Command nearby() {
    int at = command.find("COUNT", 5);
    if (at > 0) {
      return count(at + 1);
    }
    return command.find("ASC", 5) > 0 || command.find("DESC", 5) > 0
        ? command.append("COUNT", cap)
        : command.append("COUNT", cap, "ANY");
  }

  /**
   * The server works through every input before it answers; for an intersection, through the
   * smallest.
   */
  private Command combined(int from, long keyCount) {
    List<String> keys = command.words().stream().skip(from).limit(Math.max(0, keyCount)).toList();
    LongSummaryStatistics sizes =
        Key.inspect(nodes, lease, keys).stream()
            .mapToLong(each -> Math.max(0, each.length()))
            .summaryStatistics();
    long work =
        command.name().contains("INTER") && !keys.isEmpty() ? sizes.getMin() : sizes.getSum();
    if (work > MOST_COMBINED) {
      throw ToolException.refused(
          "the input of "
              + command.name()
              + " is too large ("
              + work
              + " elements), and would hold up the server. Page through each key with SSCAN, ZRANGE or LRANGE.");
    }
    return command;
  }
}
