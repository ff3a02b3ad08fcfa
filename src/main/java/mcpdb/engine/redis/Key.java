package mcpdb.engine.redis;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import mcpdb.domain.call.Lease;
import mcpdb.validation.keyvalue.Command;
import org.jspecify.annotations.Nullable;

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

  /** In two round trips. A key that does not exist has the type {@code none}. */
  static List<Key> inspect(Nodes nodes, Lease lease, List<String> names) {
    List<Command> questions = new ArrayList<>();
    for (String name : names) {
      questions.add(Command.of("TYPE", name));
      questions.add(Command.of("MEMORY", "USAGE", name));
      questions.add(Command.of("PTTL", name));
    }
    Iterator<Response> facts = nodes.read(lease, questions).iterator();
    List<Key> keys = new ArrayList<>();
    for (String name : names) {
      Response answer = facts.next();
      String type = answer.is("NOPERM") ? FORBIDDEN : answer.orThrow().text();
      keys.add(new Key(name, type, -1, facts.next().number(), facts.next().number()));
    }
    Iterator<Response> lengths = nodes.readEach(lease, keys, Key::lengthCommand).iterator();
    keys.replaceAll(
        key -> new Key(key.name, key.type, lengths.next().number(), key.bytes, key.ttlMillis));
    return keys;
  }

  private @Nullable Command lengthCommand() {
    return switch (type) {
      case "string" -> Command.of("STRLEN", name);
      case "hash" -> Command.of("HLEN", name);
      case "list" -> Command.of("LLEN", name);
      case "set" -> Command.of("SCARD", name);
      case "zset" -> Command.of("ZCARD", name);
      case "stream" -> Command.of("XLEN", name);
      case "vectorset" -> Command.of("VCARD", name);
      case "array" -> Command.of("ARCOUNT", name);
      default -> null;
    };
  }

  boolean exists() {
    return !type.equals("none");
  }

  /** What a sample of it counts: a string is one row. */
  long rows() {
    return type.equals("string") ? 1 : length;
  }
}
