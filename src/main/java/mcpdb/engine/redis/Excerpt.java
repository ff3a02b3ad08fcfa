package mcpdb.engine.redis;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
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
  private static final int BATCH = 100;

  /**
   * Reads up to {@code elements} of each key, and fewer where those would take more than about
   * {@code bytes}.
   */
  static List<Excerpt> read(Nodes nodes, Lease lease, List<Key> keys, int elements, int bytes) {
    List<Excerpt> excerpts = new ArrayList<>();
    for (int from = 0; from < keys.size(); from += BATCH) {
      List<Key> batch = keys.subList(from, Math.min(keys.size(), from + BATCH));
      List<Optional<Command>> commands =
          batch.stream().map(key -> command(key, elements, bytes)).toList();
      Iterator<Response> responses =
          nodes.read(lease, commands.stream().flatMap(Optional::stream).toList()).iterator();
      for (int i = 0; i < batch.size(); i++) {
        Response response = commands.get(i).isPresent() ? responses.next() : null;
        excerpts.add(
            response == null || response.failed()
                ? new Excerpt(batch.get(i), null, false)
                : of(batch.get(i), response, elements));
      }
    }
    return excerpts;
  }

  private static Optional<Command> command(Key key, int elements, int bytes) {
    String name = key.name();
    if (key.type().equals("string")) {
      return Optional.of(Command.of("GETRANGE", name, 0, Math.min(bytes, 1 << 16) - 1));
    }
    long count = Math.min(elements, bytes / Math.max(1, key.bytes() / Math.max(1, key.length())));
    return Optional.ofNullable(
        count == 0
            ? null
            : switch (key.type()) {
              case "hash" ->
                  Command.of("HSCAN", name, 0, "COUNT", count < elements ? count : 2 * count);
              case "set" -> Command.of("SSCAN", name, 0, "COUNT", count);
              case "list" -> Command.of("LRANGE", name, 0, count - 1);
              case "zset" -> Command.of("ZRANGE", name, 0, count - 1, "WITHSCORES");
              case "stream" -> Command.of("XRANGE", name, "-", "+", "COUNT", count);
              case "vectorset" -> Command.of("VRANDMEMBER", name, count);
              case "array" -> Command.of("ARLASTITEMS", name, count);
              case JSON -> Command.of("JSON.GET", name);
              default -> null;
            });
  }

  private static Excerpt of(Key key, Response response, int elements) {
    List<?> list =
        key.type().equals("hash") || key.type().equals("set")
            ? Json.list(response.list().get(1))
            : response.list();
    return switch (key.type()) {
      case "string" -> {
        boolean whole = BinaryText.bytes(response.text()).length >= key.length();
        yield new Excerpt(
            key, whole ? response.text() : withoutSplitCharacter(response.text()), whole);
      }
      case JSON -> new Excerpt(key, Replies.document(response.text()), true);
      case "hash", "zset" -> {
        Map<String, Object> pairs =
            Response.pairs(list.subList(0, Math.min(list.size(), 2 * elements)));
        yield new Excerpt(key, pairs, pairs.size() >= key.length());
      }
      default -> {
        List<?> first =
            list.stream()
                .limit(elements)
                .map(each -> key.type().equals("stream") ? Replies.entry(null, each) : each)
                .toList();
        yield new Excerpt(key, first, first.size() >= key.length());
      }
    };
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
