package mcpdb.engine.search;

import static java.util.stream.Collectors.joining;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import mcpdb.domain.catalog.Column;
import mcpdb.json.Json;
import org.jspecify.annotations.Nullable;

/**
 * An index's mapping, flattened to dotted fields.
 *
 * @param properties its settings other than fields, such as {@code dynamic}
 */
record Mapping(List<Column> fields, Map<String, String> properties, String comment) {
  private static final List<String> CHILDREN = List.of("properties", "fields");
  private static final List<String> COMPUTED = List.of("runtime", "derived");

  /** {@code keep} picks the fields, and may swap one for an equal one that is held already. */
  static Mapping of(Map<String, Object> mapping, Function<Column, Optional<Column>> keep) {
    Map<String, Column> fields = new LinkedHashMap<>();
    walk("", mapping.get("properties"), "", fields);
    // A computed field hides a stored one of its name.
    COMPUTED.forEach(kind -> walk("", mapping.get(kind), kind, fields));
    Map<String, String> properties = new TreeMap<>();
    mapping.forEach(
        (name, value) -> {
          if (!CHILDREN.contains(name) && !COMPUTED.contains(name) && !name.equals("_meta")) {
            properties.put(name, Json.text(value));
          }
        });
    return new Mapping(
        fields.values().stream().flatMap(field -> keep.apply(field).stream()).toList(),
        properties,
        Json.text(Json.at(mapping, "_meta", "description")));
  }

  private static void walk(
      String prefix, @Nullable Object definitions, String mark, Map<String, Column> fields) {
    Json.map(definitions)
        .forEach(
            (name, value) -> {
              Map<String, Object> definition = new TreeMap<>(Json.map(value));
              String type = Json.text(definition.getOrDefault("type", "object"));
              String comment = Json.text(Json.at(definition, "meta", "description"));
              if (!comment.isEmpty() && Json.map(definition.get("meta")).size() == 1) {
                definition.remove("meta");
              }
              String extra =
                  Stream.concat(
                          Stream.of(mark),
                          definition.entrySet().stream()
                              .filter(
                                  entry ->
                                      !entry.getKey().equals("type")
                                          && !CHILDREN.contains(entry.getKey()))
                              .map(
                                  entry ->
                                      entry.getKey()
                                          + "="
                                          + Json.text(entry.getValue()).replaceAll("\\s+", " ")))
                      .collect(joining(" "))
                      .strip();
              // The names of a plain object's fields say all there is to say about it.
              if (!type.equals("object")
                  || !extra.isEmpty()
                  || Json.map(definition.get("properties")).isEmpty()) {
                fields.put(
                    prefix + name,
                    new Column(prefix + name, type, true, "", extra, comment, List.of()));
              }
              CHILDREN.forEach(
                  kind -> walk(prefix + name + ".", definition.get(kind), mark, fields));
            });
  }

  /**
   * The fields of all, with the last one's settings. Types that disagree read as {@code
   * long|keyword}.
   */
  static Mapping merge(List<Mapping> mappings) {
    if (mappings.size() <= 1) {
      return mappings.isEmpty() ? new Mapping(List.of(), Map.of(), "") : mappings.get(0);
    }
    Map<String, Column> fields = new LinkedHashMap<>();
    mappings.forEach(
        mapping ->
            mapping.fields().forEach(field -> fields.merge(field.name(), field, Mapping::either)));
    Mapping last = mappings.get(mappings.size() - 1);
    return new Mapping(List.copyOf(fields.values()), last.properties(), last.comment());
  }

  private static Column either(Column earlier, Column later) {
    if (earlier.type().equals(later.type())) {
      return later;
    }
    return List.of(earlier.type().split("\\|", -1)).contains(later.type())
        ? earlier
        : Column.field(
            later.name(), earlier.type() + "|" + later.type(), "(differs between indices)");
  }
}
