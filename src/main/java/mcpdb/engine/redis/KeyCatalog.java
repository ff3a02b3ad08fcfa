package mcpdb.engine.redis;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Set;
import java.util.function.LongFunction;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import mcpdb.domain.call.Lease;
import mcpdb.domain.catalog.Catalog;
import mcpdb.domain.catalog.CatalogRequest;
import mcpdb.domain.catalog.Table;
import mcpdb.domain.catalog.TableName;
import mcpdb.domain.mask.Masks;
import mcpdb.domain.text.Texts;
import mcpdb.validation.keyvalue.BinaryText;
import mcpdb.validation.keyvalue.Command;

/**
 * Shows keys and groups of keys as tables, with the fields of hashes and documents as their
 * columns.
 */
final class KeyCatalog {
  private static final int KEYS_SAMPLED = 50;
  private static final int MOST_SAMPLED_IN_ALL = 2000;
  private static final int MOST_FIELDS = 100;
  private static final int BYTES_FOR_FIELDS = 16 << 20;
  private static final Set<String> STRUCTURED = Set.of("hash", "stream", Excerpt.JSON);

  /** A key, or a group with the keys of it that were found. */
  private record Entry(String name, boolean group, long count, List<String> keys) {}

  private final Nodes nodes;

  KeyCatalog(Nodes nodes) {
    this.nodes = nodes;
  }

  Catalog read(Lease lease, CatalogRequest request) {
    Set<String> notes = new LinkedHashSet<>();
    KeyRules rules = KeyRules.of(nodes, lease);
    List<Entry> found =
        request.names().isEmpty()
            ? listed(lease, request.pattern(), notes)
            : named(lease, request, notes);
    List<Entry> entries =
        found.stream().filter(entry -> entry.keys().stream().noneMatch(rules::hides)).toList();
    if (request.equals(CatalogRequest.NAMES)) {
      return new Catalog(
          rules.database(),
          entries.stream()
              .map(
                  entry ->
                      new Table(
                          TableName.of(entry.name()),
                          "key",
                          -1,
                          "",
                          List.of(),
                          List.of(),
                          List.of(),
                          Map.of(),
                          Map.of()))
              .toList(),
          List.of(),
          List.copyOf(notes));
    }
    int each =
        Math.max(1, Math.min(KEYS_SAMPLED, MOST_SAMPLED_IN_ALL / Math.max(1, entries.size())));
    List<String> names =
        entries.stream().flatMap(entry -> entry.keys().stream().limit(each)).toList();
    // Of the bare entries, only a listed key shows its length.
    boolean bare =
        request.parts().isEmpty()
            && (!request.names().isEmpty() || entries.stream().allMatch(Entry::group));
    List<Key> identified = Key.identify(nodes, lease, names);
    Set<String> structured =
        identified.stream()
            .filter(
                key ->
                    request.wants(CatalogRequest.Part.COLUMNS) && STRUCTURED.contains(key.type()))
            .limit(MOST_SAMPLED_IN_ALL)
            .map(Key::name)
            .collect(Collectors.toSet());
    Predicate<Key> wanted = key -> structured.contains(key.name());
    List<Excerpt> excerpts =
        bare
            ? identified.stream().map(key -> new Excerpt(key, null, false)).toList()
            : Excerpt.read(
                nodes,
                lease,
                new StepReader(nodes, lease, List.copyOf(structured)),
                new ReplyMask(rules),
                identified,
                wanted,
                MOST_FIELDS,
                BYTES_FOR_FIELDS / Math.max(4, structured.size()));
    List<Table> tables = new ArrayList<>();
    List<String> masked = new ArrayList<>();
    int from = 0;
    for (Entry entry : entries) {
      int to = from + Math.min(each, entry.keys().size());
      List<Excerpt> own = excerpts.subList(from, to);
      List<Key> keys = own.stream().map(Excerpt::key).filter(Key::exists).toList();
      from = to;
      if (!keys.isEmpty()) {
        List<Excerpt> read = own.stream().filter(excerpt -> wanted.test(excerpt.key())).toList();
        boolean details = request.wants(CatalogRequest.Part.DETAILS);
        if (details && keys.stream().map(Key::name).anyMatch(rules::masksWhole)) {
          masked.add(entry.name());
        }
        tables.add(
            table(
                entry,
                keys,
                read,
                details ? statistics(keys, entry.group(), read, rules) : Map.of()));
      }
    }
    if (!masked.isEmpty()) {
      notes.add(Masks.note(masked));
    }
    return new Catalog(rules.database(), tables, List.of(), List.copyOf(notes));
  }

  private List<Entry> listed(Lease lease, String pattern, Set<String> notes) {
    KeyScan scan =
        KeyScan.of(
            nodes,
            lease,
            pattern.isEmpty() ? "*" : KeyPatterns.globOfAnyCase(pattern),
            key -> true,
            KeyScan.MOST_KEYS);
    notes.addAll(scan.notes());
    Map<String, List<String>> groups = KeyPatterns.group(scan.keys());
    if (groups.isEmpty() && !pattern.isEmpty() && !pattern.contains("*")) {
      // A whole name needs no scan to reach it.
      groups = Map.of(pattern, List.of(pattern));
    }
    return groups.entrySet().stream()
        .map(
            group ->
                new Entry(
                    group.getKey(),
                    group.getValue().size() > 1,
                    scan.estimate(group.getValue().size()),
                    group.getValue()))
        .sorted(Comparator.comparing(entry -> !entry.group()))
        .toList();
  }

  private List<Entry> named(Lease lease, CatalogRequest request, Set<String> notes) {
    List<Entry> entries = new ArrayList<>();
    for (TableName table : request.names()) {
      String name = table.name();
      if (table.schema().isEmpty() && isGroup(lease, name)) {
        KeyScan scan = members(lease, name, request.parts().isEmpty() ? 1 : KeyScan.MOST_KEYS);
        notes.addAll(scan.notes());
        entries.add(new Entry(name, true, scan.estimate(scan.keys().size()), scan.keys()));
      } else if (table.schema().isEmpty()) {
        entries.add(new Entry(name, false, 1, List.of(name)));
      }
    }
    return entries;
  }

  /**
   * A key whose name could be a group's is printed as bytes; any other key with a {@code *} comes
   * before the pattern.
   */
  boolean isGroup(Lease lease, String name) {
    return name.contains("*")
        && (!BinaryText.name(name).equals(name)
            || nodes.read(lease, Command.of("EXISTS", name)).number() < 1);
  }

  /** The keys of a listed group; for a pattern that names none, all that match it. */
  KeyScan members(Lease lease, String group, int wanted) {
    List<String> deeper = new ArrayList<>();
    KeyScan scan =
        KeyScan.of(
            nodes,
            lease,
            KeyPatterns.glob(group),
            key -> {
              boolean member = KeyPatterns.hasDepthOf(group, key);
              if (!member && deeper.isEmpty()) {
                deeper.add(key);
              }
              return member;
            },
            wanted);
    if (scan.keys().isEmpty() && !deeper.isEmpty()) {
      return KeyScan.of(nodes, lease, KeyPatterns.glob(group), key -> true, wanted);
    }
    // user:settings matches user:*, but is listed apart from it.
    return new KeyScan(
        KeyPatterns.group(scan.keys()).getOrDefault(group, scan.keys()),
        scan.share(),
        scan.total(),
        scan.unreachable());
  }

  private static Table table(
      Entry entry, List<Key> keys, List<Excerpt> excerpts, Map<String, String> statistics) {
    Key first = keys.get(0);
    return new Table(
        TableName.of(entry.name()),
        keys.stream().map(Key::type).distinct().sorted().collect(joining("|")),
        entry.group() ? entry.count() : first.rows(),
        entry.group() ? "keys like " + BinaryText.name(first.name()) : "",
        Fields.of(excerpts),
        List.of(),
        List.of(),
        Map.of(),
        statistics);
  }

  private static Map<String, String> statistics(
      List<Key> keys, boolean group, List<Excerpt> excerpts, KeyRules rules) {
    Map<String, String> statistics = new LinkedHashMap<>();
    List<Key> expiring = keys.stream().filter(key -> key.ttlMillis() >= 0).toList();
    if (group) {
      statistics.put("sampled", Texts.count(keys.size(), "key"));
    }
    if (!keys.get(0).type().equals(Key.FORBIDDEN)) {
      statistics.put(
          "ttl",
          expiring.isEmpty()
              ? "none"
              : range(expiring, Key::ttlMillis, millis -> Texts.duration(millis / 1000.0))
                  + (expiring.size() < keys.size()
                      ? " on " + expiring.size() + ", none on the rest"
                      : ""));
    }
    List<Key> measurable =
        keys.stream()
            .filter(key -> !(key.type().equals("string") && rules.masksWhole(key.name())))
            .toList();
    if (!measurable.isEmpty()) {
      statistics.put(
          "length",
          range(measurable, Key::length, String::valueOf)
              + (measurable.stream().allMatch(key -> key.type().equals("string")) ? " bytes" : ""));
    }
    statistics.put("memory", range(keys, Key::bytes, bytes -> Texts.bytes((double) bytes)));
    if (excerpts.stream().anyMatch(excerpt -> !excerpt.whole())) {
      statistics.put("fields", "from a part of the value");
    }
    statistics.values().removeIf(String::isEmpty);
    return statistics;
  }

  /** Empty if no key's figure is known. */
  private static String range(
      List<Key> keys, ToLongFunction<Key> figure, LongFunction<String> unit) {
    LongSummaryStatistics known =
        keys.stream().mapToLong(figure).filter(value -> value >= 0).summaryStatistics();
    return known.getCount() == 0
        ? ""
        : Stream.of(known.getMin(), known.getMax())
            .map(unit::apply)
            .distinct()
            .collect(joining(" to "));
  }
}
