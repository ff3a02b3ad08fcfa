package mcpdb.engine.redis;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import mcpdb.domain.call.Lease;
import mcpdb.json.Json;
import mcpdb.validation.keyvalue.BinaryText;
import mcpdb.validation.keyvalue.Command;
import org.jspecify.annotations.Nullable;

/**
 * The first part of a key's value.
 *
 * @param value a string, a JSON document, a map for a hash or sorted set, else a list; null if it
 *     could not be read
 * @param whole whether nothing was left out
 */
record Excerpt(Key key, @Nullable Object value, boolean whole) {
  static final String JSON = "ReJSON-RL";

  /** Keys whose excerpts travel together. */
  static final int BATCH = 100;

  /**
   * Reads up to {@code elements} of each key, and fewer where those would take more than about
   * {@code bytes}.
   */
  static List<Excerpt> read(Nodes nodes, Lease lease, List<Key> keys, int elements, int bytes) {
    List<Excerpt> excerpts = new ArrayList<>();
    for (List<Key> batch : Nodes.batches(keys, BATCH)) {
      Iterator<Response> responses =
          nodes.readEach(lease, batch, key -> command(key, elements, bytes)).iterator();
      batch.forEach(key -> excerpts.add(of(key, responses.next(), elements)));
    }
    return excerpts;
  }

  private static @Nullable Command command(Key key, int elements, int bytes) {
    String name = key.name();
    if (key.type().equals("string")) {
      return Command.of("GETRANGE", name, 0, Math.min(bytes, 1 << 16) - 1);
    }
    long count = Math.min(elements, bytes / Math.max(1, key.bytes() / Math.max(1, key.length())));
    if (count == 0) {
      return null;
    }
    return switch (key.type()) {
      case "hash" -> Command.of("HSCAN", name, 0, "COUNT", count < elements ? count : 2 * count);
      case "set" -> Command.of("SSCAN", name, 0, "COUNT", count);
      case "list" -> Command.of("LRANGE", name, 0, count - 1);
      case "zset" -> Command.of("ZRANGE", name, 0, count - 1, "WITHSCORES");
      case "stream" -> Command.of("XRANGE", name, "-", "+", "COUNT", count);
      case "vectorset" -> Command.of("VRANDMEMBER", name, count);
      case "array" -> Command.of("ARLASTITEMS", name, count);
      case JSON -> Command.of("JSON.GET", name);
      default -> null;
    };
  }

  private static Excerpt of(Key key, Response response, int elements) {
    if (response.value() == null) {
      return new Excerpt(key, null, false);
    }
    Response list = Set.of("hash", "set").contains(key.type()) ? response.at(1) : response;
    return switch (key.type()) {
      case "string" -> {
        boolean whole = BinaryText.bytes(response.text()).length >= key.length();
        yield new Excerpt(
            key, whole ? response.text() : withoutSplitCharacter(response.text()), whole);
      }
      case JSON -> new Excerpt(key, Replies.document(response.text()), true);
      case "hash", "zset" -> {
        Map<String, Object> pairs =
            new Response(list.list().stream().limit(2L * elements).toList()).pairs();
        yield new Excerpt(key, pairs, pairs.size() >= key.length());
      }
      default -> {
        Function<Response, Object> item =
            key.type().equals("stream") ? each -> Replies.entry(null, each) : Response::text;
        List<?> first = list.elements().limit(elements).map(item).toList();
        yield new Excerpt(key, first, first.size() >= key.length());
      }
    };
  }

  /** The maps whose names are fields: one for each entry of a stream, else the value itself. */
  Stream<Map<String, Object>> records() {
    return key.type().equals("stream")
        ? Json.list(value).stream().map(entry -> Json.map(Json.at(entry, "fields")))
        : Stream.ofNullable(value).map(Json::map);
  }

  /** Text that was cut inside a character would otherwise come out as bytes. */
  private static String withoutSplitCharacter(String start) {
    byte[] bytes = BinaryText.bytes(start);
    return IntStream.range(0, Math.min(4, bytes.length))
        .mapToObj(cut -> BinaryText.of(Arrays.copyOf(bytes, bytes.length - cut)))
        .filter(text -> !BinaryText.isBinary(text))
        .findFirst()
        .orElse(start);
  }
}
