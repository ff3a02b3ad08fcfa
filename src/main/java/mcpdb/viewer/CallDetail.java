package mcpdb.viewer;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import mcpdb.calllog.CsvReply;
import mcpdb.calllog.LogEntry;
import mcpdb.domain.text.BoundValues;
import mcpdb.domain.text.Texts;
import mcpdb.json.Json;
import mcpdb.json.JsonSlice;
import org.jspecify.annotations.Nullable;

/**
 * An entry as the page shows it. Every value is text, since the browser would round big numbers.
 */
final class CallDetail {
  private static final int GIST_LENGTH = 240;
  private static final int MOST_COLUMNS = 200;

  /**
   * Earlier entries have their bound values in a comment: a list, or an object for named
   * parameters.
   */
  private static final Pattern BOUND_VALUES =
      Pattern.compile("\n-- (\\[\".*\"]|\\{\"p0\":\".*\"})\\z", Pattern.UNIX_LINES);

  private CallDetail() {}

  static String gist(LogEntry entry) {
    return Texts.brief(
        entry.arguments().entrySet().stream()
            .filter(
                argument ->
                    !argument.getKey().equals("connection")
                        && !argument.getKey().equals("database"))
            .map(argument -> Texts.shorten(plain(argument.getValue()), 4 * GIST_LENGTH))
            .map(CallDetail::withBreaksMarked)
            .collect(joining("  ")),
        GIST_LENGTH);
  }

  /** On one line, what follows a comment would seem to be part of it. */
  private static String withBreaksMarked(String text) {
    return text.lines().filter(line -> !line.isBlank()).collect(joining(" ⏎ "));
  }

  private static String plain(@Nullable Object value) {
    return value instanceof List<?> list
        ? list.stream().map(Json::text).collect(joining(", "))
        : Json.text(value);
  }

  static Map<String, Object> of(LogEntry entry) {
    return Json.object(
        "client",
        entry.client(),
        "arguments",
        entry.arguments().entrySet().stream()
            .map(argument -> List.of(argument.getKey(), Json.text(argument.getValue())))
            .toList(),
        "statements",
        entry.statements().stream()
            .map(sent -> Json.object("text", runnable(sent.text()), "ms", sent.millis()))
            .toList(),
        "reply",
        entry.reply().stream().map(CallDetail::block).toList());
  }

  private static String runnable(String statement) {
    Matcher comment = BOUND_VALUES.matcher(statement);
    if (!comment.find()) {
      return statement;
    }
    try {
      Object values = Json.parse(comment.group(1));
      String sql = statement.substring(0, comment.start());
      String inlined =
          BoundValues.inline(
              BoundValues.named(sql, Json.map(values)),
              Json.list(values).stream().map(Json::text).toList(),
              BoundValues::literal);
      return inlined.equals(sql) ? statement : inlined;
    } catch (Json.MalformedException e) {
      return statement;
    }
  }

  private static Map<String, Object> block(String text) {
    return CsvReply.parse(text)
        .map(
            csv ->
                Json.object(
                    "text",
                    text,
                    "table",
                    csv.records().stream()
                        .map(row -> row.stream().map(CsvReply::value).toList())
                        .toList(),
                    "status",
                    csv.status()))
        .or(() -> documents(text))
        .orElseGet(() -> Json.object("text", text));
  }

  /**
   * JSON lines that are all objects, with a column for each field. A field that is absent is an
   * empty cell.
   */
  private static Optional<Map<String, Object>> documents(String text) {
    int end = text.indexOf("\n\n");
    List<String> lines = List.of(text.substring(0, Math.max(0, end)).split("\n", -1));
    if (!lines.stream().allMatch(line -> line.startsWith("{\"") && line.endsWith("}"))) {
      return Optional.empty();
    }
    try {
      lines.forEach(Json::parse);
      List<Map<String, JsonSlice>> documents = lines.stream().map(CallDetail::fields).toList();
      List<String> fields =
          documents.stream().flatMap(document -> document.keySet().stream()).distinct().toList();
      if (fields.size() > MOST_COLUMNS) {
        return Optional.empty();
      }
      List<List<@Nullable String>> table = new ArrayList<>();
      table.add(new ArrayList<>(fields));
      for (Map<String, JsonSlice> document : documents) {
        List<@Nullable String> row = new ArrayList<>();
        fields.forEach(field -> row.add(cell(document.get(field))));
        table.add(row);
      }
      return Optional.of(
          Json.object("text", text, "table", table, "status", text.substring(end + 2)));
    } catch (Json.MalformedException e) {
      return Optional.empty();
    }
  }

  private static @Nullable String cell(@Nullable JsonSlice value) {
    return value == null
        ? ""
        : value.isNull()
            ? null
            : value.isText() ? Json.text(Json.parse(value.toString())) : value.toString();
  }

  /** A search hit's own fields stand beside those of its source, unless a name would come twice. */
  private static Map<String, JsonSlice> fields(String line) {
    Map<String, JsonSlice> fields = JsonSlice.of(line).members();
    JsonSlice source = fields.getOrDefault("_source", JsonSlice.MISSING);
    if (source.isObject() && Collections.disjoint(fields.keySet(), source.members().keySet())) {
      fields.remove("_source");
      fields.putAll(source.members());
    }
    return fields;
  }
}
