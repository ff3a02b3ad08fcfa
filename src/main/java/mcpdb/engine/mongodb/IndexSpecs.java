package mcpdb.engine.mongodb;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import mcpdb.domain.catalog.Index;
import mcpdb.json.Json;

/** Reads the entries of listIndexes. */
final class IndexSpecs {
  /** Index options that are shown elsewhere, or that say nothing about what the index does. */
  private static final Set<String> UNTOLD =
      Set.of(
          "v",
          "key",
          "name",
          "ns",
          "unique",
          "background",
          "partialFilterExpression",
          "weights",
          "textIndexVersion",
          "2dsphereIndexVersion",
          "language_override");

  private IndexSpecs() {}

  static Index read(Map<String, Object> spec) {
    List<Index.Key> keys = new ArrayList<>();
    Set<String> methods = new LinkedHashSet<>();
    Json.map(spec.get("key"))
        .forEach(
            (field, order) -> {
              if (order instanceof String method) {
                methods.add(method);
              }
              if (field.endsWith("$**")) {
                methods.add("wildcard");
              }
              // A text index lists two fields of its own in place of those that it covers.
              if (field.equals("_fts")) {
                Json.map(spec.get("weights"))
                    .keySet()
                    .forEach(covered -> keys.add(new Index.Key(covered, false)));
              } else if (!field.equals("_ftsx")) {
                keys.add(
                    new Index.Key(
                        field, order instanceof Number number && number.doubleValue() < 0));
              }
            });
    String name = Documents.text(spec, "name");
    String extra =
        new TreeMap<>(spec)
            .entrySet().stream()
                .filter(
                    option ->
                        !UNTOLD.contains(option.getKey())
                            && !Json.text(option.getValue()).equals("false"))
                .map(
                    option ->
                        option.getKey()
                            + (Json.text(option.getValue()).equals("true")
                                ? ""
                                : "="
                                    + (option.getKey().equals("collation")
                                        ? Documents.text(option.getValue(), "locale")
                                            + "/"
                                            + Documents.text(option.getValue(), "strength")
                                        : Json.text(option.getValue()))))
                .collect(joining(" "));
    // A TTL index deletes documents, so it is needed even if nothing reads it.
    return new Index(
        name,
        keys,
        name.equals("_id_")
            ? Index.Kind.PRIMARY
            : Documents.flag(spec, "unique") ? Index.Kind.UNIQUE : Index.Kind.PLAIN,
        String.join(" ", methods),
        Documents.text(spec, "partialFilterExpression"),
        extra,
        spec.containsKey("expireAfterSeconds"),
        true);
  }
}
