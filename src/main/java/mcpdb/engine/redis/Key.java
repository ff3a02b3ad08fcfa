package mcpdb.engine.redis;

import static java.util.Objects.requireNonNull;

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
 * @param samples how many of its elements {@code bytes} was taken from, at most
 */
record Key(String name, String type, long length, long bytes, long ttlMillis, int samples) {
  /** The type of a key whose name the account may see, and nothing else. */
  static final String FORBIDDEN = "no access";

  /** The weight of a key that could be of any size. Sums of it do not overflow. */
  static final long UNWEIGHED = 1L << 40;

  /** The elements that the server visits to weigh the keys of one listing, and of one command. */
  private static final int SAMPLES_TO_INSPECT = 100_000;

  private static final int SAMPLES_TO_MEASURE = 10_000;
  private static final int FEWEST_SAMPLES = 5;

  /** With their lengths, in two round trips. */
  static List<Key> inspect(Nodes nodes, Lease lease, List<String> names) {
    List<Key> keys = identify(nodes, lease, names);
    Iterator<Response> lengths = nodes.readEach(lease, keys, Key::lengthCommand).iterator();
    return keys.stream().map(key -> key.withLength(lengths.next())).toList();
  }

  Key withLength(Response answer) {
    return new Key(name, type, answer.number(), bytes, ttlMillis, samples);
  }

  /** Without their lengths, in one. A key that does not exist has the type {@code none}. */
  static List<Key> identify(Nodes nodes, Lease lease, List<String> names) {
    int samples = Math.max(FEWEST_SAMPLES, SAMPLES_TO_INSPECT / Math.max(1, names.size()));
    List<Command> questions = new ArrayList<>();
    for (String name : names) {
      questions.add(Command.of("TYPE", name));
      questions.add(Command.of("MEMORY", "USAGE", name, "SAMPLES", samples));
      questions.add(Command.of("PTTL", name));
    }
    Iterator<Response> facts = nodes.read(lease, questions).iterator();
    List<Key> keys = new ArrayList<>();
    for (String name : names) {
      Response answer = facts.next();
      String type = answer.is("NOPERM") ? FORBIDDEN : answer.orThrow().text();
      keys.add(new Key(name, type, -1, facts.next().number(), facts.next().number(), samples));
    }

    return keys;
  }

  /** The sizes of keys that a command takes to be of this type, in one round trip. */
  static List<Key> measure(Nodes nodes, Lease lease, List<String> names, String type) {
    int samples = Math.max(FEWEST_SAMPLES, SAMPLES_TO_MEASURE / names.size());
    List<Command> questions = new ArrayList<>();
    for (String name : names) {
      questions.add(requireNonNull(lengthCommand(name, type)));
      questions.add(Command.of("MEMORY", "USAGE", name, "SAMPLES", samples));
    }
    Iterator<Response> facts = nodes.read(lease, questions).iterator();
    List<Key> keys = new ArrayList<>();
    for (String name : names) {
      Response length = facts.next();
      long bytes = facts.next().number();
      // The command will fail on a key of another type, and so bring nothing of it.
      keys.add(
          length.is("WRONGTYPE")
              ? new Key(name, type, 0, 0, -1, samples)
              : new Key(name, type, length.number(), bytes, -1, samples));
    }
    return keys;
  }

  /** The most bytes that its elements come to. An estimate from some of them is no such bound. */
  long weight() {
    if (!exists() || length == 0) {
      return 0;
    }
    if (type.equals("string") && length > 0) {
      return length;
    }
    // With more elements than were sampled, it would have been given more bytes than that.
    boolean exact =
        lengthCommand() == null || (length > 0 && length <= samples) || bytes <= samples;
    return exact && bytes >= 0 ? bytes : UNWEIGHED;
  }

  /** The bytes of an average element; negative when unknown. */
  long average() {
    return bytes < 0 || length < 0 ? -1 : bytes / Math.max(1, length);
  }

  /** The command that reads about so many of its elements, or of a string's bytes. */
  @Nullable Command first(long count) {
    return switch (type) {
      case "string" -> Command.of("GETRANGE", name, 0, count - 1);
      case "hash" -> Command.of("HSCAN", name, 0, "COUNT", count);
      case "set" -> Command.of("SSCAN", name, 0, "COUNT", count);
      case "list" -> Command.of("LRANGE", name, 0, count - 1);
      case "zset" -> Command.of("ZRANGE", name, 0, count - 1, "WITHSCORES");
      case "stream" -> Command.of("XRANGE", name, "-", "+", "COUNT", count);
      case "vectorset" -> Command.of("VRANDMEMBER", name, count);
      case "array" -> Command.of("ARLASTITEMS", name, count);
      default -> null;
    };
  }

  @Nullable Command lengthCommand() {
    return lengthCommand(name, type);
  }

  private static @Nullable Command lengthCommand(String name, String type) {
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
