package mcpdb.engine.redis;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.ToDoubleFunction;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import mcpdb.domain.call.Lease;
import mcpdb.domain.health.Finding;
import mcpdb.domain.health.Observed;
import mcpdb.domain.health.StoredObject;
import mcpdb.domain.text.Texts;
import mcpdb.json.Json;
import mcpdb.validation.keyvalue.BinaryText;
import mcpdb.validation.keyvalue.Command;

/**
 * Weighs one node's keys. A first page of them is the sample. The rest are weighed only while INFO
 * tells of more than the sample explains, and are otherwise searched only for streams and lists, in
 * which backlogs build up.
 */
final class KeySurvey {
  private static final int PAGE = 5000;
  private static final int STREAM_PAGE = 20_000;
  static final Command SIZE = Command.of("DBSIZE");
  static final Command FIRST_PAGE = Command.of("SCAN", 0, "COUNT", PAGE);
  private static final int MOST_KEYS = 250_000;
  private static final long BIG_BYTES = 10 << 20;
  private static final long MANY_ELEMENTS = 100_000;
  private static final long BACKLOG = 10_000;
  private static final int LARGEST = 5;
  private static final int MOST_STREAMS = 500;

  /** The classes of INFO keysizes for 8 MB or more, and for 16,384 elements or more. */
  private static final Pattern LARGE_STRINGS = Pattern.compile("\\b(8|\\d{2,})M=|G=");

  private static final Pattern LARGE_COLLECTIONS = Pattern.compile("\\d{2,}K=|[MG]=");
  private final Lease lease;
  private final RedisDiagnostics.Reading node;
  private final KeyRules rules;
  private final String database;
  private final Map<String, Long> sample = new HashMap<>();
  private final Set<String> lasting = new HashSet<>();
  private final Set<String> streams = new LinkedHashSet<>();
  private List<Key> heaviest = List.of();
  private long weighed;

  KeySurvey(Lease lease, RedisDiagnostics.Reading node, KeyRules rules, String database) {
    this.lease = lease;
    this.node = node;
    this.rules = rules;
    this.database = database;
  }

  Observed<StoredObject> observe() {
    long total = node.answer(SIZE).number();
    long end = lease.remainingMillis() * 3 / 4;
    Response page = node.answer(FIRST_PAGE).orThrow();
    sample(page);
    double scale = isLast(page) ? 1 : (double) total / (double) Math.max(1, weighed);
    boolean hunts = isUnexplained(total);
    long searched = weighed;
    List<String> lists = new ArrayList<>();
    while (!isLast(page) && searched < MOST_KEYS && lease.remainingMillis() > end) {
      Command next = Command.of("SCAN", page.at(0).text(), "COUNT", hunts ? 2 * PAGE : STREAM_PAGE);
      Iterator<Response> pages =
          ask(
              Stream.of(
                  next.append("TYPE").append("stream"),
                  hunts ? next : next.append("TYPE").append("list")));
      streams.addAll(keys(pages.next().orThrow()));
      page = pages.next().orThrow();
      if (hunts) {
        weighed += page.at(1).list().size();
        weigh(keys(page));
      } else {
        keys(page).stream().limit(PAGE - lists.size()).forEach(lists::add);
      }
      searched = hunts ? weighed : searched + STREAM_PAGE;
    }
    weigh(lists);
    List<Finding> notes = new ArrayList<>(groups(scale));
    if (scale > 1 && !(hunts && isLast(page))) {
      String text =
          "the largest keys"
              + node.where()
              + " are those of a sample: "
              + Texts.percent((double) weighed / (double) total)
              + " of "
              + total
              + (isLast(page) ? "" : ", and streams and lists were sought among " + searched);
      notes.add(
          hunts
              ? Finding.notice(
                  text + "; INFO points to larger ones",
                  "redis-cli --memkeys looks at all of them.")
              : Finding.info(text));
    }
    return details().and(Observed.findings(notes));
  }

  private static boolean isLast(Response page) {
    return page.at(0).text().equals("0");
  }

  private List<String> keys(Response page) {
    return page.at(1).texts().stream().filter(key -> !rules.hides(key)).toList();
  }

  private Iterator<Response> ask(Stream<Command> commands) {
    List<Command> all = commands.toList();
    return all.isEmpty() ? Collections.emptyIterator() : node.node().send(lease, all).iterator();
  }

  private void sample(Response page) {
    List<String> keys = keys(page);
    weighed += page.at(1).list().size();
    Iterator<Response> answers =
        ask(
            keys.stream()
                .flatMap(
                    key ->
                        Stream.of(
                            Command.of("MEMORY", "USAGE", key),
                            Command.of("TYPE", key),
                            Command.of("PTTL", key))));
    for (String key : keys) {
      long bytes = bytes(answers.next());
      String type = answers.next().text();
      sample.put(key, bytes);
      rank(key, type, bytes);
      if (type.equals("stream")) {
        streams.add(key);
      }
      if (answers.next().value() instanceof Long ttl && ttl == -1) {
        lasting.add(key);
      }
    }
  }

  private void weigh(List<String> keys) {
    Iterator<Response> answers = ask(keys.stream().map(key -> Command.of("MEMORY", "USAGE", key)));
    keys.forEach(key -> rank(key, "", bytes(answers.next())));
  }

  /** A key may be forbidden or have moved, but without the command nothing can be weighed. */
  private static long bytes(Response usage) {
    return Math.max(0, (usage.error().contains("command") ? usage.orThrow() : usage).number());
  }

  private void rank(String key, String type, long bytes) {
    if (bytes > (heaviest.size() < LARGEST ? 0 : heaviest.get(LARGEST - 1).bytes())
        && heaviest.stream().noneMatch(known -> known.name().equals(key))) {
      heaviest =
          Stream.concat(heaviest.stream(), Stream.of(new Key(key, type, -1, bytes, -1, 0)))
              .sorted(Comparator.comparingLong(Key::bytes).reversed())
              .limit(LARGEST)
              .toList();
    }
  }

  private boolean isUnexplained(long total) {
    Info info = node.infoIfAllowed();
    Map<String, String> classes =
        info.fields().entrySet().stream()
            .filter(field -> field.getKey().startsWith("db" + database + "_distrib_"))
            .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
    if (classes.entrySet().stream()
        .anyMatch(
            sizes ->
                (sizes.getKey().contains("strings") ? LARGE_STRINGS : LARGE_COLLECTIONS)
                    .matcher(sizes.getValue())
                    .find())) {
      return true;
    }
    double all =
        (double) info.numbered("db").values().stream().mapToLong(each -> each.number("keys")).sum();
    double data = (double) info.number("used_memory_dataset");
    // The heaviest stand only for themselves.
    double outliers = (double) heaviest.stream().mapToLong(Key::bytes).sum();
    double explained =
        outliers
            + ((double) sample.values().stream().mapToLong(bytes -> bytes).sum() - outliers)
                * Math.max(all, (double) total)
                / Math.max(1, sample.size());
    return data - explained > Math.max(BIG_BYTES, data / 4);
  }

  /** {@code scale} is how many keys one of the sample stands for. */
  private List<Finding> groups(double scale) {
    ToDoubleFunction<Collection<String>> bytes =
        keys ->
            keys.stream()
                .mapToDouble(key -> sample.getOrDefault(key, 0L) * (keys.size() == 1 ? 1 : scale))
                .sum();
    List<String> lines =
        KeyPatterns.group(List.copyOf(sample.keySet())).entrySet().stream()
            .filter(group -> group.getValue().size() > 1)
            .sorted(Comparator.comparingDouble(group -> -bytes.applyAsDouble(group.getValue())))
            .limit(LARGEST)
            .map(
                group ->
                    group.getKey()
                        + " "
                        + Texts.bytes(bytes.applyAsDouble(group.getValue()))
                        + ", "
                        + Math.round(group.getValue().size() * scale)
                        + " keys, "
                        + Math.round(
                            (double) group.getValue().stream().filter(lasting::contains).count()
                                * scale)
                        + " without a TTL")
            .toList();
    String text =
        "memory by group"
            + node.where()
            + (scale > 1 ? ", estimated from " + sample.size() + " keys" : "")
            + ":\n  "
            + String.join("\n  ", lines);
    return lines.isEmpty()
        ? List.of()
        : List.of(
            lasting.size() * scale >= MANY_ELEMENTS / 2.0
                ? Finding.notice(
                    "about " + Math.round(lasting.size() * scale) + " keys have no TTL; " + text,
                    "")
                : Finding.info(text));
  }

  private Observed<StoredObject> details() {
    Iterator<Response> types =
        ask(
            heaviest.stream()
                .filter(key -> key.type().isEmpty())
                .map(key -> Command.of("TYPE", key.name())));
    heaviest =
        heaviest.stream()
            .map(
                key ->
                    key.type().isEmpty()
                        ? new Key(key.name(), types.next().text(), -1, key.bytes(), -1, 0)
                        : key)
            .toList();
    List<String> asked = streams.stream().limit(MOST_STREAMS).toList();
    Iterator<Response> answers =
        ask(
            Stream.concat(
                heaviest.stream()
                    .map(key -> requireNonNullElse(key.lengthCommand(), Command.of("PING"))),
                asked.stream()
                    .flatMap(
                        stream ->
                            Stream.of(
                                Command.of("XLEN", stream),
                                Command.of("XINFO", "GROUPS", stream)))));
    List<StoredObject> objects = new ArrayList<>();
    List<Finding> findings = new ArrayList<>();
    for (Key key : heaviest) {
      long length = answers.next().number();
      long elements = key.type().equals("string") ? -1 : length;
      String name = BinaryText.name(key.name());
      objects.add(new StoredObject(name, key.bytes(), elements));
      String text =
          "big key: the "
              + key.type()
              + " "
              + name
              + node.where()
              + " takes "
              + Texts.bytes((double) key.bytes())
              + (elements < 0 ? "" : ", with " + elements + " elements");
      if (key.bytes() >= BIG_BYTES || elements >= MANY_ELEMENTS) {
        findings.add(
            Finding.warning(
                text,
                "Reading or deleting it whole holds up every client. Split or trim it, or remove it with UNLINK."));
      }
    }
    for (String stream : asked) {
      long length = answers.next().number();
      answers
          .next()
          .elements()
          .flatMap(group -> backlog(stream, length, group.pairs()).stream())
          .forEach(findings::add);
    }
    if (streams.size() > asked.size()) {
      findings.add(Finding.unchecked("streams after the first " + MOST_STREAMS, ""));
    }
    return new Observed<>(objects, List.of(), findings);
  }

  /**
   * Before version 7, and after deletions, the lag is known only of a group that has read nothing.
   */
  private Optional<Finding> backlog(String stream, long length, Map<String, Object> group) {
    long lag =
        group.get("lag") instanceof Long known
            ? known
            : "0-0".equals(group.get("last-delivered-id")) ? length : -1;
    long pending = new Response(group.get("pending")).number();
    String text =
        "the consumer group "
            + BinaryText.name(Json.text(group.get("name")))
            + " of the stream "
            + BinaryText.name(stream)
            + node.where()
            + " is "
            + (lag < 0 ? "an unknown number of" : lag)
            + " entries behind, with "
            + pending
            + " pending and "
            + Texts.count(new Response(group.get("consumers")).number(), "consumer");
    long worst = Math.max(lag, pending);
    return worst >= BACKLOG
        ? Optional.of(
            Finding.warning(
                text, "Restart or add consumers, and have them XACK what they have done."))
        : worst >= BACKLOG / 10 || (lag < 0 && length >= BACKLOG)
            ? Optional.of(Finding.notice(text, ""))
            : Optional.empty();
  }
}
