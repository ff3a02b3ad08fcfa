package mcpdb.engine.search;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.function.Function;
import mcpdb.domain.catalog.Column;

/**
 * An index's mapping, flattened to dotted fields.
 *
 * @param properties its settings other than fields, such as {@code dynamic}
 */
record Mapping(List<Column> fields, Map<String, String> properties, String comment) {
  private static final List<String> CHILDREN = List.of("properties", "fields");
  private static final List<String> COMPUTED = List.of("runtime", "derived");

  /** {@code keep} picks the fields, and may swap one for an equal one that is held already. */
  static Mapping of(JsonNode mapping, Function<Column, Optional<Column>> keep) {
    Map<String, Column> fields = new LinkedHashMap<>();
    walk("", mapping.path("properties"), "", fields);
    // A computed field hides a stored one of its name.
    COMPUTED.forEach(kind -> walk("", mapping.path(kind), kind, fields));
    Map<String, String> properties = settings(mapping, "_meta");
    COMPUTED.forEach(properties::remove);
    return new Mapping(
        fields.values().stream().flatMap(field -> keep.apply(field).stream()).toList(),
        properties,
        text(mapping.at("/_meta/description")));
  }

  private static void walk(
      String prefix, JsonNode definitions, String mark, Map<String, Column> fields) {
    for (Map.Entry<String, JsonNode> field : definitions.properties()) {
      String name = prefix + field.getKey();
      JsonNode definition = field.getValue();
      String type = definition.path("type").asText("object");
      String comment = text(definition.at("/meta/description"));
      Map<String, String> settings = settings(definition, "type");
      if (!comment.isEmpty() && definition.path("meta").size() == 1) {
        settings.remove("meta");
      }
      StringJoiner words = new StringJoiner(" ").add(mark);
      settings.forEach(
          (setting, value) -> words.add(setting + "=" + value.replaceAll("\\s+", " ")));
      String extra = words.toString().strip();
      // The names of a plain object's fields say all there is to say about it.
      if (!type.equals("object") || !extra.isEmpty() || definition.path("properties").isEmpty()) {
        fields.put(name, new Column(name, type, true, "", extra, comment, List.of()));
      }
      CHILDREN.forEach(kind -> walk(name + ".", definition.path(kind), mark, fields));
    }
  }

  private static Map<String, String> settings(JsonNode definition, String except) {
    Map<String, String> settings = new TreeMap<>();
    for (Map.Entry<String, JsonNode> member : definition.properties()) {
      if (!CHILDREN.contains(member.getKey()) && !member.getKey().equals(except)) {
        settings.put(member.getKey(), text(member.getValue()));
      }
    }
    return settings;
  }

  /** A string as it is, and any other value as JSON. */
  static String text(JsonNode value) {
    return value.isContainerNode() ? value.toString() : value.asText("");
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
