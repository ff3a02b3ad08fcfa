package mcpdb.engine.sql;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import mcpdb.domain.call.Lease;
import mcpdb.domain.catalog.TableName;
import mcpdb.validation.mask.Relation;
import mcpdb.validation.sql.Mention;

/**
 * Reads tables' columns and origins with an engine's {@code relation} resource. Its marks {@code
 * {schema}}, {@code {name}}, {@code {scope}} and {@code {database}} are bound to a mention's parts.
 * It gives a row for each column: mention, schema_name, name, position, column_name, expression,
 * is_unlisted (left out of {@code *}) and is_key; and in any one of them query, scope, is_stored,
 * relatives (a JSON array of schema and name in turn) and is_opaque.
 */
final class Relations {
  private static final Pattern MARK = Pattern.compile("\\{(schema|name|scope|database)}");

  private Relations() {}

  static Map<Mention, List<Relation>> read(SqlReader reader, Lease lease, List<Mention> mentions) {
    Map<Mention, List<Relation>> found = new HashMap<>();
    Definitions.rows(
            reader,
            lease,
            mentions,
            mention -> query(reader.resources(lease).get("relation"), mention))
        .stream()
        .sorted(Comparator.comparingLong(row -> row.count("position")))
        .collect(
            Collectors.groupingBy(
                row -> List.of(row.text("mention"), row.text("schema_name"), row.text("name"))))
        .values()
        .forEach(
            rows ->
                found
                    .computeIfAbsent(
                        mentions.get((int) rows.get(0).count("mention")),
                        mention -> new ArrayList<>())
                    .add(relation(rows)));
    return found;
  }

  private static Map.Entry<String, List<String>> query(String template, Mention mention) {
    List<String> outer =
        mention.qualifiers().subList(0, Math.max(0, mention.qualifiers().size() - 1));
    Map<String, String> parts =
        Map.of(
            "schema",
            mention.schema(),
            "name",
            mention.name(),
            "scope",
            mention.scope(),
            "database",
            String.join(".", outer));
    return Map.entry(
        MARK.matcher(template).replaceAll("?"),
        MARK.matcher(template)
            .results()
            .map(mark -> parts.getOrDefault(mark.group(1), ""))
            .toList());
  }

  private static Relation relation(List<Row> rows) {
    Row first = rows.get(0);
    List<String> relatives = rows.stream().flatMap(row -> row.list("relatives").stream()).toList();
    return new Relation(
        new TableName(first.text("schema_name"), first.text("name")),
        rows.stream()
            .filter(row -> !row.text("column_name").isEmpty())
            .map(
                row ->
                    new Relation.Field(
                        row.text("column_name"),
                        row.text("expression"),
                        !row.flag("is_unlisted"),
                        row.flag("is_key")))
            .toList(),
        rows.stream().map(row -> row.text("query")).filter(query -> !query.isEmpty()).findFirst(),
        first.text("scope"),
        first.flag("is_stored"),
        IntStream.range(0, relatives.size() / 2)
            .mapToObj(i -> new TableName(relatives.get(2 * i), relatives.get(2 * i + 1)))
            .toList(),
        rows.stream().anyMatch(row -> row.flag("is_opaque")));
  }
}
