package mcpdb.engine.mongodb;

import static java.util.stream.Collectors.joining;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import mcpdb.domain.catalog.Column;
import mcpdb.json.Json;
import org.jspecify.annotations.Nullable;

/** One entry of listCollections. */
record CollectionInfo(String name, String type, Map<String, Object> options) {
  static CollectionInfo of(@Nullable Object entry) {
    return new CollectionInfo(
        Documents.text(entry, "name"),
        Documents.text(entry, "type"),
        Json.map(Json.at(entry, "options")));
  }

  boolean isView() {
    return type.equals("view");
  }

  /** Whether it stores its documents as they are, and so knows their count. */
  boolean isPlain() {
    return type.equals("collection");
  }

  boolean isSystem() {
    return name.startsWith("system.");
  }

  String kind() {
    return type.equals("timeseries") ? "time series" : type;
  }

  private Map<String, Object> schema() {
    return Json.map(Json.at(options, "validator", "$jsonSchema"));
  }

  String comment() {
    return comment(schema());
  }

  private static String comment(Map<String, Object> schema) {
    return Json.text(schema.getOrDefault("description", schema.get("title")));
  }

  /** The options: a validator, a view's pipeline, a collation, a cap. */
  Map<String, String> properties() {
    Map<String, String> properties = new TreeMap<>();
    options.forEach((name, value) -> properties.put(name, Json.text(value)));
    // The server lists these defaults only once a collMod has touched the collection.
    properties.remove("validationLevel", "strict");
    properties.remove("validationAction", "error");
    properties.remove("storageEngine");
    return properties;
  }

  /**
   * The sampled fields with the validator's descriptions, then those that only the validator knows.
   */
  List<Column> withDeclared(List<Column> sampled) {
    Map<String, Column> columns = new LinkedHashMap<>();
    sampled.forEach(column -> columns.put(column.name(), column));
    declare(schema(), "", columns);
    return List.copyOf(columns.values());
  }

  private static void declare(
      Map<String, Object> schema, String prefix, Map<String, Column> columns) {
    Json.map(schema.get("properties"))
        .forEach(
            (name, rule) -> {
              Map<String, Object> member = Json.map(rule);
              Object type = member.getOrDefault("bsonType", member.getOrDefault("type", "any"));
              Column seen =
                  columns.getOrDefault(
                      prefix + name,
                      Column.field(
                          prefix + name,
                          type instanceof List<?> several
                              ? several.stream().map(Json::text).collect(joining("|"))
                              : Json.text(type),
                          "declared only"));
              columns.put(
                  seen.name(),
                  new Column(
                      seen.name(),
                      seen.type(),
                      true,
                      "",
                      seen.extra(),
                      comment(member),
                      List.of()));
              declare(
                  member.containsKey("items") ? Json.map(member.get("items")) : member,
                  seen.name() + ".",
                  columns);
            });
  }
}
