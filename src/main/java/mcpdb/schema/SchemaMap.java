package mcpdb.schema;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import mcpdb.domain.catalog.Catalog;
import mcpdb.domain.catalog.Table;
import mcpdb.domain.catalog.TableName;
import mcpdb.domain.text.Texts;

/** An overview of more tables than a reply can list. */
public final class SchemaMap {
  private static final int GROUPS = 15;
  private static final int LEADERS = 10;
  private static final Pattern PREFIX =
      Pattern.compile(
          "^\\P{Alnum}*+(?:[^_.:-]++[_.:-]|\\p{Upper}?+\\p{Lower}++(?=[\\p{Upper}\\d]))");

  private SchemaMap() {}

  /** Each group is written as the glob that lists it. */
  public static List<String> lines(
      List<Table> tables, Catalog catalog, UnaryOperator<String> quote) {
    List<String> lines = new ArrayList<>();
    Map<String, Long> schemas =
        counts(tables.stream().map(table -> catalog.qualified(table.name()).schema() + ".*"));
    lines.add(
        tables.size() + " in all: " + leaders(counts(tables.stream().map(Table::kind)), GROUPS));
    if (schemas.size() > 1) {
      lines.add("by schema: " + leaders(schemas, GROUPS));
    }
    Map<String, Long> prefixes =
        prefixes(tables.stream().map(table -> table.name().name()).toList());
    if (!prefixes.isEmpty()) {
      lines.add("by prefix: " + leaders(prefixes, GROUPS));
    }
    List<String> largest =
        tables.stream()
            .filter(table -> table.estimatedRows() > 0)
            .sorted(Comparator.comparingLong(Table::estimatedRows).reversed())
            .limit(LEADERS)
            .map(
                table ->
                    TableNames.listed(table.name(), quote) + " (~" + table.estimatedRows() + ")")
            .toList();
    if (!largest.isEmpty()) {
      lines.add("most rows: " + String.join(", ", largest));
    }
    Set<TableName> listed = tables.stream().map(Table::name).collect(Collectors.toSet());
    Map<String, Long> referred =
        counts(
            catalog.foreignKeys().stream()
                .filter(key -> listed.contains(key.to()) && !key.from().equals(key.to()))
                .map(key -> List.of(key.from(), key.to()))
                .distinct()
                .map(pair -> TableNames.listed(pair.get(1), quote)));
    if (!referred.isEmpty()) {
      lines.add("referenced by most tables: " + leaders(referred, LEADERS));
    }
    return lines;
  }

  /** A prefix that nearly all names share tells nothing, so the word after it counts too. */
  private static Map<String, Long> prefixes(List<String> names) {
    String shared =
        counts(names.stream().map(SchemaMap::prefix)).entrySet().stream()
            .filter(entry -> entry.getValue() > 0.8 * names.size())
            .map(Map.Entry::getKey)
            .findFirst()
            .orElse("");
    Map<String, Long> prefixes =
        counts(
            names.stream()
                .map(
                    name ->
                        name.startsWith(shared)
                            ? shared + prefix(name.substring(shared.length()))
                            : prefix(name))
                .filter(prefix -> !prefix.isEmpty())
                .map(prefix -> prefix + "*"));
    prefixes.computeIfPresent(
        shared + "*",
        (all, count) -> names.stream().filter(name -> name.startsWith(shared)).count());
    prefixes.values().removeIf(count -> count < 3);
    return prefixes;
  }

  private static String prefix(String name) {
    Matcher prefix = PREFIX.matcher(name);
    return prefix.lookingAt() ? prefix.group() : "";
  }

  private static Map<String, Long> counts(Stream<String> keys) {
    return keys.collect(Collectors.groupingBy(key -> key, HashMap::new, Collectors.counting()));
  }

  private static String leaders(Map<String, Long> counts, int most) {
    return Texts.some(
        counts.entrySet().stream()
            .sorted(
                Map.Entry.<String, Long>comparingByValue()
                    .reversed()
                    .thenComparing(Map.Entry.comparingByKey()))
            .map(entry -> entry.getKey() + " (" + entry.getValue() + ")")
            .toList(),
        most);
  }
}
