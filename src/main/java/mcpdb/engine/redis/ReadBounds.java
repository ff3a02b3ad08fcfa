package mcpdb.engine.redis;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;
import mcpdb.domain.call.Lease;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.text.Texts;
import mcpdb.engine.redis.StepReader.Source;
import mcpdb.validation.keyvalue.BinaryText;
import mcpdb.validation.keyvalue.Command;

/**
 * Sends a command in a form that does no harm to the server, which runs one command at a time,
 * cannot be interrupted, and holds each reply whole. It says how each command can be narrowed;
 * {@link StepReader} says how far. Malformed arguments are left for the server to word.
 */
final class ReadBounds {
  private static final long MOST_ELEMENTS = 10_000;
  private static final int MOST_REPORTS = 100;
  private static final Set<String> WHOLE_RANGES =
      Set.of("0 -1", "- +", "+ -", "-INF +INF", "+INF -INF", "-INF INF", "INF -INF");
  private static final String NEXT_INDEX = "move the start on by the rows shown";
  private static final String NEXT_OFFSET = "raise LIMIT's offset by the rows shown";
  private static final String NEXT_ARGUMENTS = "ask again for those after the rows shown";

  /**
   * @param narrowed why the answer is only a part, and how to read on; else empty
   */
  record Answer(Response response, String narrowed) {}

  private final Nodes nodes;
  private final Lease lease;
  private final Command command;
  private final Function<Command, Response> sender;
  private final String key;
  private final StepReader steps;
  private final ValueBounds values;

  /** One more than a reply shows, so that the cut is announced. */
  private final long cap;

  ReadBounds(
      Nodes nodes, Lease lease, Command command, int maxRows, Function<Command, Response> sender) {
    this.nodes = nodes;
    this.lease = lease;
    this.command = command;
    this.sender = sender;
    key = command.word(1);
    cap = maxRows + 1L;
    steps = new StepReader(nodes, lease, command.keys());
    values = new ValueBounds(nodes, lease, steps, command);
  }

  Answer read() {
    if (command.keys().isEmpty()) {
      return send(command);
    }
    return switch (command.name()) {
      case "GET" ->
          values
              .shortString()
              .map(value -> new Answer(value, ""))
              .orElseGet(() -> arguments(1, 0, values::strings));
      case "MGET" -> arguments(1, 0, values::strings);
      case "HGET", "HMGET" -> arguments(2, 0, values::fields);
      case "JSON.MGET" -> arguments(1, 1, values::documents);
      case "GEOPOS", "GEOHASH", "ZMSCORE", "SMISMEMBER" -> arguments(2, 0, List::size);
      case "COMMAND DOCS", "COMMAND INFO" ->
          arguments(2, 0, names -> Math.min(names.size(), MOST_REPORTS));
      case "GETRANGE", "SUBSTR" -> after(values::substring);
      case "JSON.GET" -> after(values::document);
      case "LINDEX" -> after(() -> steps.requireRoomForAnElement(measure("list").average()));
      case "HGETALL", "HKEYS" -> whole("hash");
      case "SMEMBERS" -> whole("set");
      case "LRANGE" -> byIndex("list");
      case "ZRANGE", "ZREVRANGE" ->
          command.find("BYSCORE", 4) > 0 || command.find("BYLEX", 4) > 0
              ? byValue()
              : byIndex("zset");
      case "ZRANGEBYSCORE", "ZREVRANGEBYSCORE", "ZRANGEBYLEX", "ZREVRANGEBYLEX" -> byValue();
      case "XRANGE", "XREVRANGE" ->
          range(
              "stream", Count.option(command, 4, "COUNT"), "start at (id, with the last id shown");
      case "XREAD" -> streams();
      case "XINFO STREAM" -> streamReport();
      case "XPENDING" -> capped(Count.at(command, command.keyword(3).equals("IDLE") ? 7 : 5));
      case "CLUSTER GETKEYSINSLOT" -> capped(Count.at(command, 3));
      case "LPOS" ->
          command.find("COUNT", 3) < 0
              ? send(command)
              : capped(Count.option(command, 3, "COUNT").allAtZero());
      case "SRANDMEMBER" -> random("set");
      case "HRANDFIELD" -> random("hash");
      case "ZRANDMEMBER" -> random("zset");
      case "VRANDMEMBER" -> random("vectorset");
      case "GEOSEARCH", "GEORADIUS_RO", "GEORADIUSBYMEMBER_RO" -> nearby();
      case "VSIM" ->
          rows(
              "vectorset",
              Count.option(command, 4, "COUNT").orElse(10),
              "leave out WITHATTRIBS, or add a FILTER");
      case "VRANGE" ->
          rows(
              "vectorset",
              Count.at(command.size() == 4 ? command.append(-1) : command, 4).allBelow(0),
              "start at (name, with the last name shown");
      case "ARSCAN", "ARGREP" ->
          rows("array", Count.option(command, 4, "LIMIT"), "start after the last index shown");
      case "ARLASTITEMS" -> rows("array", Count.at(command, 2), "ARSCAN reads the earlier ones");
      case "ARGETRANGE" -> positions();
      case "ARMGET" ->
          rows(
              Source.of(measure("array")).repeating(),
              new Count(
                  command.size() - 2L, count -> command.without(2 + (int) count, command.size())),
              NEXT_ARGUMENTS);
      case "DUMP",
          "SUNION",
          "SDIFF",
          "SINTER",
          "SINTERCARD",
          "ZUNION",
          "ZDIFF",
          "ZINTER",
          "ZINTERCARD" ->
          after(this::checkWholeKeys);
      case "SORT_RO" -> sorted();
      // For one key, the server stores the count in it and replicates that. For a union it does
      // not.
      case "PFCOUNT" -> send(command.size() == 2 ? command.append(key) : command);
      default -> send(command);
    };
  }

  private Answer send(Command bounded) {
    return new Answer(sender.apply(bounded), "");
  }

  private Answer after(Runnable check) {
    check.run();
    return send(command);
  }

  private Key measure(String type) {
    return Key.measure(nodes, lease, List.of(key), type).get(0);
  }

  private long checkWholeKeys() {
    return new WholeKeyBounds(nodes, lease, steps, command).check(command.keys());
  }

  private Answer answer(Response response, boolean narrowed, String howToContinue) {
    return new Answer(
        response, narrowed ? "narrowed " + steps.budget().reason() + ": " + howToContinue : "");
  }

  /** For rows of a fixed size. */
  private Answer capped(Count count) {
    return send(count.rows() > cap ? count.first().apply(cap) : command);
  }

  private Answer rows(String type, Count count, String howToContinue) {
    return rows(Source.of(measure(type)), count, howToContinue);
  }

  private Answer rows(Source source, Count count, String howToContinue) {
    if (count.rows() <= 0) {
      return send(command);
    }
    StepReader.Part part = steps.read(source, Math.min(cap, count.rows()), count.first());
    return answer(part.response(), part.narrowed(), howToContinue);
  }

  /** For a row to each argument but the first {@code from} and the last {@code trailing}. */
  private Answer arguments(int from, int trailing, ToIntFunction<List<String>> fitting) {
    int end = command.size() - trailing;
    List<String> shown =
        command.words().subList(Math.min(from, end), end).stream().limit(cap).toList();
    if (shown.isEmpty()) {
      return send(command);
    }
    int count = fitting.applyAsInt(shown);
    return answer(
        sender.apply(command.without(from + count, end)), count < shown.size(), NEXT_ARGUMENTS);
  }

  /** A hash or set that is not known to fit is read by a scan, in the shape that was asked for. */
  private Answer whole(String type) {
    Key whole = measure(type);
    Command scan = requireNonNull(whole.first(100));
    refuseIfLong(whole, scan);
    if (command.size() > 2 || steps.fits(whole.weight())) {
      return send(command);
    }
    boolean names = command.name().equals("HKEYS");
    StepReader.Part part =
        steps.read(
            names ? Source.unweighed(1) : Source.of(whole),
            2 * MOST_ELEMENTS,
            count -> names ? scan.with(4, count).append("NOVALUES") : scan.with(4, count));
    if (names && part.response().is("ERR")) {
      // Before version 7.4, nothing else lists the fields without their values.
      return send(command);
    }

    return answer(
        part.response().orThrow().at(1),
        part.narrowed(),
        "page with " + (names ? scan.append("NOVALUES") : scan));
  }

  private void refuseIfLong(Key whole, Command paged) {
    if (whole.length() > MOST_ELEMENTS) {
      throw huge(key, whole.length() + " elements", paged);
    }
  }

  static ToolException huge(String key, String size, Object paged) {
    return ToolException.refused(
        Texts.brief(BinaryText.name(key), 200)
            + " is too large to read whole ("
            + size
            + "). Read it in parts: "
            + paged);
  }

  private Answer range(String type, Count count, String howToContinue) {
    return range(measure(type), count, howToContinue);
  }

  private Answer range(Key whole, Count count, String howToContinue) {
    boolean limited = command.find("LIMIT", 4) > 0 || command.find("COUNT", 4) > 0;
    if (!limited && WHOLE_RANGES.contains(command.keyword(2) + " " + command.keyword(3))) {
      refuseIfLong(whole, count.first().apply(100));
    }
    return command.size() < 4 ? send(command) : rows(Source.of(whole), count, howToContinue);
  }

  private Answer byValue() {
    return range("zset", Count.option(command, 4, "LIMIT", 0).allBelow(0), NEXT_OFFSET);
  }

  private Answer byIndex(String type) {
    Key whole = measure(type);
    long length = whole.length();
    if (length < 0 && (command.number(2).orElse(0) < 0 || command.number(3).orElse(0) < -1)) {
      // Counting from the end takes the length, so the reason why there is none is the answer.
      nodes.read(lease, requireNonNull(whole.lengthCommand())).orThrow();
    }
    return range(whole, Count.ofIndexes(command, length), NEXT_INDEX);
  }

  private Answer positions() {
    if (command.number(2).orElse(-1) < 0 || command.number(3).orElse(-1) < 0) {
      return after(this::checkWholeKeys);
    }
    long start = command.number(2).getAsLong();
    long span = command.number(3).getAsLong() - start;
    return rows(
        "array",
        new Count(
            Math.min(cap, Math.abs(span)) + 1,
            count -> command.with(3, start + Long.signum(span) * (count - 1))),
        NEXT_INDEX);
  }

  private Answer streams() {
    List<Key> streams = Key.measure(nodes, lease, command.keys(), "stream");
    Source all =
        new Source(
            streams.stream().mapToLong(Key::weight).sum(),
            streams.stream().mapToLong(Key::average).max().orElseThrow(),
            streams.size(),
            false);
    int at = command.find("STREAMS", 1);
    Count count = Count.option(command.without(at, command.size()), 1, "COUNT").allBelow(1);
    Object[] rest = command.words().subList(at, command.size()).toArray();
    return rows(
        all,
        new Count(count.rows(), rows -> count.first().apply(rows).append(rest)),
        "read on from each stream's last id shown");
  }

  private Answer streamReport() {
    Key stream = Key.measure(nodes, lease, command.keys(), "stream").get(0);
    if (!command.keyword(3).equals("FULL")) {
      return after(() -> steps.requireRoomForAnElement(stream.average()));
    }
    return rows(
        Source.of(stream),
        Count.option(command, 4, "COUNT").orElse(10).allBelow(1),
        "XRANGE and XPENDING read the other entries");
  }

  /** A count below zero lets elements repeat. */
  private Answer random(String type) {
    long count = Math.max(-cap, command.number(2).orElse(1));
    Source source = Source.of(measure(type));
    Count rows =
        new Count(
            Math.abs(count),
            most ->
                command.number(2).isEmpty() ? command : command.with(2, Long.signum(count) * most));
    return rows(count < 0 ? source.repeating() : source, rows, "call again for others");
  }

  /** A count without ANY would make the server sort what the command left unsorted. */
  private Answer nearby() {
    Count count = Count.option(command, 5, "COUNT");
    boolean unsorted =
        Stream.of("COUNT", "ASC", "DESC").allMatch(word -> command.find(word, 5) < 0);
    return rows(
        "zset",
        unsorted ? new Count(cap, rows -> count.first().apply(rows).append("ANY")) : count,
        "search smaller areas");
  }

  /** Each GET adds a value to every row: the element again for {@code #}, else another key's. */
  private Answer sorted() {
    long bytes = checkWholeKeys();
    List<String> patterns = SortPattern.gets(command).stream().map(SortPattern::text).toList();
    int width = Math.max(1, patterns.size());
    Source source =
        patterns.stream().allMatch("#"::equals)
            ? new Source(bytes * width, -1, width, false)
            : Source.unweighed(width);
    return rows(source, Count.option(command, 2, "LIMIT", 0).allBelow(0), NEXT_OFFSET);
  }
}
