package mcpdb.format.export;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.rows.ResultColumn;
import mcpdb.json.Json;
import org.jspecify.annotations.Nullable;

/**
 * Lays documents out as a table. A nested field is a column named by its dotted path, an array is
 * one cell of JSON, and an id, date or long number loses its Extended JSON wrapper. The columns are
 * known only after the last document.
 */
final class DocumentColumns {
  /** Fields that are named by their data, such as ids, would otherwise fill the memory. */
  private static final int MAX_COLUMNS = 16_384;

  private static final int MAX_NAME_LENGTH = 1000;
  private static final Pattern WRAPPED =
      Pattern.compile(
          "\\{\"\\$(oid|uuid|date|numberLong|numberDouble|numberDecimal)\":\"([^\"\\\\]*+)\"}");

  private interface Visitor {
    /** The parser is at the value's first token. */
    void value(String path, JsonParser parser) throws IOException;
  }

  private final Map<String, Integer> positions = new LinkedHashMap<>();

  void learn(String document) throws IOException {
    walk(
        document,
        (path, parser) -> {
          if (!positions.containsKey(path)) {
            if (positions.size() == MAX_COLUMNS || path.length() > MAX_NAME_LENGTH) {
              throw ToolException.refused(
                  "a table holds at most "
                      + MAX_COLUMNS
                      + " fields, with paths of at most "
                      + MAX_NAME_LENGTH
                      + " characters. Save as .jsonl, or project fewer fields.");
            }
            positions.put(path, positions.size());
          }
        });
  }

  List<String> names() {
    return List.copyOf(positions.keySet());
  }

  /** Takes a document that has been learnt. */
  void write(String document, TableWriter writer) throws IOException {
    @Nullable String[] cells = new String[positions.size()];
    ResultColumn.Type[] types = new ResultColumn.Type[cells.length];
    walk(
        document,
        (path, parser) -> {
          int column = requireNonNull(positions.get(path));
          JsonToken token = parser.currentToken();
          if (token.isStructStart()) {
            int start = offset(parser);
            String json = document.substring(start, offset(parser.skipChildren()) + 1);
            Matcher wrapped = WRAPPED.matcher(json);
            boolean unwraps = wrapped.matches();
            cells[column] = unwraps ? wrapped.group(2) : json;
            types[column] =
                unwraps && wrapped.group(1).startsWith("number")
                    ? ResultColumn.Type.NUMBER
                    : ResultColumn.Type.TEXT;
          } else if (token != JsonToken.VALUE_NULL) {
            cells[column] = parser.getText();
            types[column] =
                token.isNumeric()
                    ? ResultColumn.Type.NUMBER
                    : token.isBoolean() ? ResultColumn.Type.BOOLEAN : ResultColumn.Type.TEXT;
          }
        });
    writer.row(cells, types);
  }

  private static void walk(String document, Visitor visitor) throws IOException {
    try (JsonParser parser = Json.FACTORY.createParser(document.toCharArray())) {
      parser.nextToken();
      walk(document, parser, "", visitor);
    }
  }

  private static void walk(String document, JsonParser parser, String parent, Visitor visitor)
      throws IOException {
    for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
      // A field named a.b must not share its column with the b inside an a.
      String own = name.replace("\\", "\\\\").replace(".", "\\.");
      String path = parent.isEmpty() ? own : parent + own;
      if (parser.nextToken() == JsonToken.START_OBJECT && hasFields(document, offset(parser))) {
        walk(document, parser, path + ".", visitor);
      } else {
        visitor.value(path, parser);
        parser.skipChildren();
      }
    }
  }

  /** The empty object is a value, and so is a type's wrapper. */
  private static boolean hasFields(String document, int start) {
    return !document.startsWith("{}", start) && !document.startsWith("{\"$", start);
  }

  private static int offset(JsonParser parser) {
    return (int) parser.currentTokenLocation().getCharOffset();
  }
}
