package mcpdb.engine.redis;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import mcpdb.json.Json;
import mcpdb.validation.keyvalue.BinaryText;
import mcpdb.validation.keyvalue.Command;
import org.jspecify.annotations.Nullable;

/** Turns a response into JSON items: one for each element, pair, entry or line of a report. */
final class Replies {
  private static final Set<String> PAIRED =
      Set.of(
          "HGETALL",
          "CONFIG GET",
          "MEMORY STATS",
          "XINFO STREAM",
          "VINFO",
          "ARINFO",
          "FT.INFO",
          "TS.INFO",
          "COMMAND DOCS",
          "PUBSUB NUMSUB",
          "PUBSUB SHARDNUMSUB",
          "LATENCY HISTOGRAM");

  private Replies() {}

  static Stream<String> items(Command command, Response response) {
    if (response.value() == null) {
      return Stream.of("null");
    }
    if (response.value() instanceof String text && isCompactJson(command, text)) {
      return Stream.of(text);
    }
    return shape(command, response).map(Json::write);
  }

  /**
   * A document goes out as the server wrote it, unless the command asked for a layout of its own.
   */
  private static boolean isCompactJson(Command command, String text) {
    return command.name().equals("JSON.GET")
        && !BinaryText.isBinary(text)
        && Stream.of("INDENT", "NEWLINE", "SPACE").allMatch(option -> command.find(option, 2) < 0);
  }

  private static Stream<?> shape(Command command, Response response) {
    List<?> list = response.list();
    Stream<Response> elements = response.elements();
    return switch (command.name()) {
      case "INFO", "CLIENT LIST", "CLUSTER INFO", "CLUSTER NODES" ->
          response.text().lines().filter(line -> !line.isBlank());
      case "SCAN", "CLUSTER GETKEYSINSLOT" -> elements.map(key -> BinaryText.name(key.text()));
      case "RANDOMKEY" -> Stream.of(BinaryText.name(response.text()));
      case "JSON.MGET" ->
          list.stream().map(each -> each instanceof String text ? document(text) : each);
      // It is sent as HGETALL.
      case "HVALS" -> IntStream.range(0, list.size() / 2).mapToObj(i -> list.get(2 * i + 1));
      case "SLOWLOG GET", "COMMANDLOG GET" -> {
        String measure = command.keyword(3).startsWith("LARGE") ? "bytes" : "micros";
        yield elements.map(entry -> SlowLog.Entry.of(entry).toJson(measure));
      }
      case "MODULE LIST" ->
          elements
              .map(Response::pairs)
              .map(module -> Json.object("name", module.get("name"), "ver", module.get("ver")));
      case "XINFO GROUPS", "XINFO CONSUMERS" -> elements.map(Response::pairs);
      case "XRANGE", "XREVRANGE" -> elements.map(entry -> entry(null, entry));
      case "XREAD" ->
          elements.flatMap(
              stream ->
                  stream
                      .at(1)
                      .elements()
                      .map(entry -> entry(BinaryText.name(stream.at(0).text()), entry)));
      default ->
          !(response.value() instanceof List<?>)
              ? Stream.of(response.value())
              : isPaired(command) && list.size() % 2 == 0
                  ? IntStream.range(0, list.size() / 2)
                      .mapToObj(i -> new Response(list.subList(2 * i, 2 * i + 2)).pairs())
                  : list.stream();
    };
  }

  /** A scan's other options take a value, which may read like the flag. */
  private static boolean hasScanFlag(Command scan, String flag) {
    return IntStream.iterate(3, i -> i < scan.size(), i -> i + 2)
        .anyMatch(i -> scan.keyword(i).equals(flag));
  }

  static boolean isPaired(Command command) {
    String name = command.name();
    return switch (name) {
      case "HSCAN" -> !hasScanFlag(command, "NOVALUES");
      case "ZSCAN" -> !hasScanFlag(command, "NOSCORES");
      case "HRANDFIELD" -> command.find("WITHVALUES", 3) > 0;
      default ->
          PAIRED.contains(name)
              || (name.matches("Z(REV)?RANGE.*|ZRANDMEMBER|ZUNION|ZINTER|ZDIFF")
                  && command.find("WITHSCORES", 3) > 0);
    };
  }

  /** A stream's entry. Its fields stay a list if one of them occurs twice. */
  static Map<String, Object> entry(@Nullable String stream, Response entry) {
    List<?> flat = entry.at(1).list();
    Map<String, Object> pairs = entry.at(1).pairs();
    Object fields = 2 * pairs.size() == flat.size() ? pairs : flat;
    return Json.object("stream", stream, "id", entry.at(0).text(), "fields", fields);
  }

  /** A JSON value as itself, which saves the escaping of every quote. */
  static @Nullable Object document(String text) {
    try {
      return Json.parse(text);
    } catch (Json.MalformedException e) {
      return text;
    }
  }
}
