package mcpdb.engine.redis;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import mcpdb.domain.target.Secrets;
import mcpdb.json.Json;
import mcpdb.validation.keyvalue.BinaryText;
import mcpdb.validation.keyvalue.Command;
import mcpdb.validation.keyvalue.ServerSecrets;
import org.jspecify.annotations.Nullable;

/** Turns a response into JSON items: one for each element, pair, entry or line of a report. */
final class Replies {
  private static final Set<String> PAIRED =
      Set.of(
          "HGETALL",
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

  static Stream<String> items(Command command, @Nullable Object value) {
    if (value == null) {
      return Stream.of("null");
    }
    if (value instanceof String text && isCompactJson(command, text)) {
      return Stream.of(text);
    }
    return shape(command, value).map(Json::write);
  }

  /**
   * A document goes out as the server wrote it, unless the command asked for a layout of its own.
   */
  private static boolean isCompactJson(Command command, String text) {
    return command.name().equals("JSON.GET")
        && !BinaryText.isBinary(text)
        && Stream.of("INDENT", "NEWLINE", "SPACE").allMatch(option -> command.find(option, 2) < 0);
  }

  private static Stream<?> shape(Command command, Object value) {
    List<?> list = Json.list(value);
    return switch (command.name()) {
      case "INFO", "CLIENT LIST", "CLUSTER INFO", "CLUSTER NODES" ->
          Json.text(value).lines().filter(line -> !line.isBlank());
      case "SCAN", "CLUSTER GETKEYSINSLOT" ->
          list.stream().map(key -> BinaryText.name(Json.text(key)));
      case "RANDOMKEY" -> Stream.of(BinaryText.name(Json.text(value)));
      case "JSON.MGET" ->
          list.stream().map(each -> each instanceof String text ? document(text) : each);
      case "CONFIG GET" ->
          Response.pairs(list).entrySet().stream()
              .map(
                  setting ->
                      Map.of(
                          setting.getKey(),
                          ServerSecrets.isSecretSetting(setting.getKey())
                              ? Secrets.MASK
                              : setting.getValue()));
      case "SLOWLOG GET", "COMMANDLOG GET" ->
          list.stream()
              .map(
                  entry ->
                      SlowLog.Entry.of(entry)
                          .toJson(command.keyword(3).startsWith("LARGE") ? "bytes" : "micros"));
      case "MODULE LIST" ->
          list.stream()
              .map(module -> Response.pairs(Json.list(module)))
              .map(module -> Json.object("name", module.get("name"), "ver", module.get("ver")));
      case "XINFO GROUPS", "XINFO CONSUMERS" ->
          list.stream().map(each -> Response.pairs(Json.list(each)));
      case "XRANGE", "XREVRANGE" -> list.stream().map(entry -> entry(null, entry));
      case "XREAD" ->
          list.stream()
              .map(Json::list)
              .flatMap(
                  stream ->
                      Json.list(stream.get(1)).stream()
                          .map(entry -> entry(BinaryText.name(Json.text(stream.get(0))), entry)));
      default ->
          !(value instanceof List<?>)
              ? Stream.of(value)
              : isPaired(command) && list.size() % 2 == 0
                  ? IntStream.range(0, list.size() / 2)
                      .mapToObj(i -> Response.pairs(list.subList(2 * i, 2 * i + 2)))
                  : list.stream();
    };
  }

  private static boolean isPaired(Command command) {
    String name = command.name();
    return switch (name) {
      case "HSCAN" -> command.find("NOVALUES", 3) < 0;
      case "ZSCAN" -> command.find("NOSCORES", 3) < 0;
      case "HRANDFIELD" -> command.find("WITHVALUES", 3) > 0;
      default ->
          PAIRED.contains(name)
              || (name.matches("Z(REV)?RANGE.*|ZRANDMEMBER|ZUNION|ZINTER|ZDIFF")
                  && command.find("WITHSCORES", 3) > 0);
    };
  }

  /** A stream's entry. Its fields stay a list if one of them occurs twice. */
  static Map<String, Object> entry(@Nullable String stream, @Nullable Object entry) {
    List<?> flat = Json.list(Json.list(entry).get(1));
    Map<String, Object> fields = Response.pairs(flat);
    return Json.object(
        "stream",
        stream,
        "id",
        Json.list(entry).get(0),
        "fields",
        2 * fields.size() == flat.size() ? fields : flat);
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
