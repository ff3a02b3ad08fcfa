package mcpdb.engine.redis;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.regex.Pattern;
import mcpdb.domain.catalog.Column;
import mcpdb.domain.target.Secrets;
import mcpdb.domain.text.Texts;
import mcpdb.validation.keyvalue.BinaryText;
import org.jspecify.annotations.Nullable;

/** Infers columns from hashes, from streams' entries and from the top level of JSON documents. */
final class Fields {
  private static final int MOST = 100;
  private static final Pattern NUMBER = Pattern.compile("-?\\d++(\\.\\d++)?");

  private Fields() {}

  static List<Column> of(List<Excerpt> excerpts) {
    List<Map<String, Object>> records = excerpts.stream().flatMap(Excerpt::records).toList();
    Map<String, List<String>> types = new LinkedHashMap<>();
    records.forEach(
        each ->
            each.forEach(
                (name, value) ->
                    types.computeIfAbsent(name, unused -> new ArrayList<>()).add(type(value))));
    return types.entrySet().stream()
        .sorted(Comparator.comparingInt(field -> -field.getValue().size()))
        .limit(MOST)
        .map(
            field ->
                Column.field(
                    BinaryText.name(field.getKey()),
                    String.join("|", new TreeSet<>(field.getValue())),
                    field.getValue().size() == records.size()
                        ? ""
                        : "in " + Texts.share(field.getValue().size(), records.size())))
        .toList();
  }

  private static String type(@Nullable Object value) {
    if (Secrets.MASK.equals(value)) {
      return "masked";
    }
    if (value instanceof String text) {
      return BinaryText.isBinary(text)
          ? "binary"
          : NUMBER.matcher(text).matches() ? "number" : "string";
    }
    return value == null
        ? "null"
        : value instanceof Number
            ? "number"
            : value instanceof Boolean ? "boolean" : value instanceof List<?> ? "array" : "object";
  }
}
