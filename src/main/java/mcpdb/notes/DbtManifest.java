package mcpdb.notes;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import mcpdb.domain.error.ToolException;
import mcpdb.json.Json;

/**
 * Reads the descriptions and tests in a dbt manifest. It holds one node at a time, because most of
 * a manifest is macros and code.
 */
final class DbtManifest {
  private static final Set<String> SECTIONS = Set.of("nodes", "sources", "metrics");
  private static final Set<String> TABLES = Set.of("model", "seed", "snapshot", "source");
  private static final Pattern REFERENCE =
      Pattern.compile("\\b(ref|source)\\(\\s*(?:['\"]([^'\"]+)['\"]\\s*,\\s*)?['\"]([^'\"]+)['\"]");

  /** A test of one column; its tables are named as {@link #reference} gives them. */
  private record Test(String table, String column, String to, String field, List<?> values) {}

  private final String file;

  /** By reference, the name in the database. */
  private final Map<String, String> tables = new HashMap<>();

  private final Map<String, String> texts = new LinkedHashMap<>();
  private final Map<String, List<Note.Join>> joins = new HashMap<>();
  private final List<Test> tests = new ArrayList<>();
  private final List<Note> metrics = new ArrayList<>();

  private DbtManifest(String file) {
    this.file = file;
  }

  static List<Note> read(Path path, String file) throws IOException {
    DbtManifest manifest = new DbtManifest(file);
    boolean hasNodes = false;
    try (JsonParser in = Json.FACTORY.createParser(Files.newInputStream(path))) {
      boolean isObject = in.nextToken() == JsonToken.START_OBJECT;
      for (String section = isObject ? in.nextFieldName() : null;
          section != null;
          section = in.nextFieldName()) {
        if (in.nextToken() == JsonToken.START_OBJECT && SECTIONS.contains(section)) {
          hasNodes = true;
          while (in.nextFieldName() != null) {
            in.nextToken();
            manifest.take(Json.map(Json.read(in)));
          }
        } else {
          in.skipChildren();
        }
      }
    }
    if (!hasNodes) {
      throw ToolException.invalid("it is JSON, but no dbt manifest");
    }
    return manifest.notes();
  }

  private static String text(Map<String, Object> node, String... path) {
    return Json.text(Json.at(node, path)).strip();
  }

  private void take(Map<String, Object> node) {
    String type = text(node, "resource_type");
    Map<String, Object> arguments = Json.map(Json.at(node, "test_metadata", "kwargs"));
    if (TABLES.contains(type) && !text(node, "config", "materialized").equals("ephemeral")) {
      String name =
          Stream.of("identifier", "alias", "name")
              .map(key -> text(node, key))
              .filter(each -> !each.isEmpty())
              .findFirst()
              .orElse("");
      String table =
          (text(node, "schema").isEmpty() ? "" : quoted(text(node, "schema")) + ".") + quoted(name);
      String reference =
          (type.equals("source") ? text(node, "source_name") + "." : "") + text(node, "name");
      if (text(node, "version").equals(text(node, "latest_version"))
          || !tables.containsKey(reference)) {
        tables.put(reference, table);
      }
      append(table, text(node, "description"));
      Json.map(node.get("columns"))
          .forEach(
              (column, about) ->
                  append(table + "." + quoted(column), text(Json.map(about), "description")));
    } else if (type.equals("metric") && !text(node, "description").isEmpty()) {
      String label = text(node, "label");
      metrics.add(
          new Note(
              label.isEmpty() ? text(node, "name") : label,
              "",
              "",
              false,
              text(node, "description"),
              List.of(),
              List.of(),
              file));
    } else if (Set.of("relationships", "accepted_values")
        .contains(text(node, "test_metadata", "name"))) {
      tests.add(
          new Test(
              reference(text(arguments, "model")),
              text(arguments, "column_name"),
              reference(text(arguments, "to")),
              text(arguments, "field"),
              Json.list(arguments.get("values"))));
    }
  }

  /** A model's name, or a source's with that of its group. */
  private static String reference(String call) {
    Matcher found = REFERENCE.matcher(call);
    return !found.find()
        ? ""
        : (found.group(1).equals("source") ? found.group(2) + "." : "") + found.group(3);
  }

  private static String quoted(String name) {
    String bare = name.replaceAll("^[\"`\\[]|[\"`\\]]$", "");
    return bare.matches("[\\p{L}\\p{N}_$]+") ? bare : '"' + bare + '"';
  }

  private void append(String title, String text) {
    if (!text.isEmpty()) {
      texts.merge(title, text, (old, more) -> old.contains(more) ? old : old + "\n" + more);
    }
  }

  private List<Note> notes() {
    for (Test test : tests) {
      String table = tables.get(test.table());
      String to = tables.get(test.to());
      if (table != null && !test.column().isEmpty()) {
        String column = table + "." + quoted(test.column());
        if (to != null) {
          String key = to + "." + quoted(test.field());
          append(column, "Refers to " + key + ".");
          joins
              .computeIfAbsent(column, same -> new ArrayList<>())
              .add(new Note.Join(List.of(new Note.Equality(column, key)), ""));
        } else if (!test.values().isEmpty()) {
          append(
              column,
              "Values: " + test.values().stream().map(Json::text).collect(joining(", ")) + ".");
        }
      }
    }
    return Stream.concat(
            texts.entrySet().stream()
                .map(
                    each ->
                        new Note(
                            each.getKey(),
                            each.getKey(),
                            "",
                            true,
                            each.getValue(),
                            List.of(),
                            joins.getOrDefault(each.getKey(), List.of()),
                            file)),
            metrics.stream())
        .toList();
  }
}
