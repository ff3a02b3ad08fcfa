package mcpdb.engine.redis;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.LongFunction;
import java.util.function.Predicate;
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

  private static final int MOST_STRING_BYTES = 1 << 16;

  /**
   * Reads up to {@code elements} of each wanted key, and fewer where those would take more than
   * about {@code bytes}. Keys that are known to be small travel together, and the others are read
   * in steps while there is time. A wholly masked key is not read.
   *
   * @param identified from {@link Key#identify}; the excerpts' keys have their lengths too
   */
  static List<Excerpt> read(
      Nodes nodes,
      Lease lease,
      StepReader steps,
      ReplyMask mask,
      List<Key> identified,
      Predicate<Key> wanted,
      int elements,
      int bytes) {
    Map<String, Response> responses = new HashMap<>();
    Predicate<Key> masked = key -> mask.rules().masksWhole(key.name());
    Predicate<Key> unread =
        wanted.and(masked.negate()).and(key -> !responses.containsKey(key.name()));
    Function<Key, @Nullable Command> start = key -> command(key, count(key, elements, bytes));
    // Those that fit whole need not wait for their lengths.
    List<Key> early =
        smallBatches(
                identified.stream().filter(unread).filter(key -> key.weight() <= bytes).toList(),
                bytes)
            .stream()
            .findFirst()
            .orElse(List.of());
    Iterator<Response> firsts =
        nodes
            .readEach(
                lease,
                IntStream.range(0, identified.size() + early.size()).boxed().toList(),
                i ->
                    i < identified.size()
                        ? identified.get(i).lengthCommand()
                        : start.apply(early.get(i - identified.size())))
            .iterator();
    List<Key> keys = identified.stream().map(key -> key.withLength(firsts.next())).toList();
    early.forEach(key -> responses.put(key.name(), unlessHuge(firsts.next(), bytes)));
    for (List<Key> batch : smallBatches(keys.stream().filter(unread).toList(), bytes)) {
      Iterator<Response> answers = nodes.readEach(lease, batch, start).iterator();
      batch.forEach(key -> responses.put(key.name(), unlessHuge(answers.next(), bytes)));
    }
    boolean isFirst = true;
    List<Excerpt> excerpts = new ArrayList<>();
    for (Key key : keys) {
      if (!wanted.test(key)) {
        excerpts.add(new Excerpt(key, null, false));
        continue;
      }
      boolean hasTime = isFirst || steps.hasTime();
      isFirst = false;
      if (masked.test(key)) {
        excerpts.add(new Excerpt(key, mask.whole(key.name(), new Response("")), true));
        continue;
      }
      long count = count(key, elements, bytes);
      Command command = command(key, count);
      Response response = responses.getOrDefault(key.name(), new Response(null));
      boolean readable =
          command != null && steps.fitsAlone(key.type().equals(JSON) ? key.bytes() : key.average());
      if (unread.test(key) && readable && hasTime) {
        LongFunction<Command> first = most -> requireNonNull(command(key, most));
        StepReader.Part part =
            steps.read(StepReader.Source.of(key), count, Math.min(bytes, Budget.SMALL), first);
        response = unlessHuge(part.response(), bytes);
      }
      excerpts.add(of(key, command == null ? response : mask.apply(command, response), elements));
    }
    return excerpts;
  }

  /** An element can be far above the average, and many such excerpts would fill the heap. */
  private static Response unlessHuge(Response response, int bytes) {
    return response.text().length() > 4L * bytes ? new Response(null) : response;
  }

  /** The keys whose excerpts are known to be small, in batches that are small too. */
  private static List<List<Key>> smallBatches(List<Key> keys, int bytes) {
    List<List<Key>> batches = new ArrayList<>();
    long room = -1;
    for (Key key : keys) {
      long weight =
          key.type().equals("string") ? Math.min(key.weight(), count(key, 1, bytes)) : key.weight();
      if (weight <= Budget.SMALL) {
        if (weight > room) {
          batches.add(new ArrayList<>());
          room = Budget.SMALL;
        }
        batches.get(batches.size() - 1).add(key);
        room -= weight;
      }
    }
    return batches;
  }

  private static long count(Key key, int elements, int bytes) {
    if (key.type().equals("string")) {
      return Math.min(bytes, MOST_STRING_BYTES);
    }
    if (key.type().equals(JSON)) {
      return key.bytes() <= bytes ? 1 : 0;
    }
    long count = Math.min(elements, bytes / Math.max(1, key.average()));
    // A scan may stop short of its count.
    return key.type().equals("hash") && count == elements ? 2 * count : count;
  }

  private static @Nullable Command command(Key key, long count) {
    return count == 0
        ? null
        : key.type().equals(JSON) ? Command.of("JSON.GET", key.name()) : key.first(count);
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
