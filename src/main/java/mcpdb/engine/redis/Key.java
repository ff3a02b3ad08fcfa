package mcpdb.engine.redis;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import mcpdb.domain.call.Lease;
import mcpdb.validation.keyvalue.Command;

/**
 * What the server says about one key without reading its value.
 *
 * @param length in bytes for a string, else in elements; negative when unknown
 * @param bytes the memory that it takes; negative when unknown
 * @param ttlMillis negative without an expiry
 */
record Key(String name, String type, long length, long bytes, long ttlMillis) {
  /** The type of a key whose name the account may see, and nothing else. */
  static final String FORBIDDEN = "no access";

  private static final Map<String, String> LENGTHS =
      Map.of(
          "string",
          "STRLEN",
          "hash",
          "HLEN",
          "list",
          "LLEN",
          "set",
          "SCARD",
          "zset",
          "ZCARD",
          "stream",
          "XLEN",
          "vectorset",
          "VCARD",
          "array",
          "ARCOUNT");

  /** In two round trips. A key that does not exist has the type {@code none}. */
  static List<Key> inspect(Nodes nodes, Lease lease, List<String> names) {
    List<Response> facts =
        nodes.read(
            lease,
            names.stream()
                .flatMap(
                    name ->
                        Stream.of(
                            Command.of("TYPE", name),
                            Command.of("MEMORY", "USAGE", name),
                            Command.of("PTTL", name)))
                .toList());
    List<String> types =
        IntStream.range(0, names.size())
            .mapToObj(i -> facts.get(3 * i))
            .map(type -> type.is("NOPERM") ? FORBIDDEN : type.orThrow().text())
            .toList();
    Iterator<Response> lengths =
        nodes
            .read(
                lease,
                IntStream.range(0, names.size())
                    .filter(i -> LENGTHS.containsKey(types.get(i)))
                    .mapToObj(
                        i -> Command.of(requireNonNull(LENGTHS.get(types.get(i))), names.get(i)))
                    .toList())
            .iterator();
    List<Key> keys = new ArrayList<>();
    for (int i = 0; i < names.size(); i++) {
      keys.add(
          new Key(
              names.get(i),
              types.get(i),
              LENGTHS.containsKey(types.get(i)) ? lengths.next().number() : -1,
              facts.get(3 * i + 1).number(),
              facts.get(3 * i + 2).number()));
    }
    return keys;
  }

  boolean exists() {
    return !type.equals("none");
  }

  /** What a sample of it counts: a string is one row. */
  long rows() {
    return type.equals("string") ? 1 : length;
  }
}
