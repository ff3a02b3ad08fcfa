package mcpdb.format.export;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.io.SerializedString;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import mcpdb.domain.rows.ResultColumn;
import mcpdb.domain.text.Texts;
import mcpdb.json.Json;
import org.jspecify.annotations.Nullable;

/** An object for each row. A number keeps the engine's own digits, and any other value its text. */
final class JsonLinesWriter implements TableWriter {
  private final JsonGenerator json;
  private final List<SerializedString> keys = new ArrayList<>();
  private final List<String> renamed = new ArrayList<>();

  JsonLinesWriter(OutputStream out) throws IOException {
    json = Json.FACTORY.createGenerator(out).setRootValueSeparator(null);
  }

  /** Most readers would keep only the last of equal keys. */
  @Override
  public void table(int number, List<String> names) {
    Set<String> taken = new HashSet<>(names);
    Map<String, Integer> uses = new HashMap<>();
    for (String name : names) {
      String key = name;
      if (uses.putIfAbsent(name, 1) != null) {
        while (!taken.add(key)) {
          key = name + "_" + uses.merge(name, 1, Integer::sum);
        }
        renamed.add(Texts.brief(key, 64));
      }
      keys.add(new SerializedString(key));
    }
  }

  @Override
  public void row(@Nullable String[] cells, ResultColumn.Type[] types) throws IOException {
    json.writeStartObject();
    for (int i = 0; i < cells.length; i++) {
      json.writeFieldName(keys.get(i));
      String cell = cells[i];
      if (cell == null) {
        json.writeNull();
      } else if (Cells.isNumber(cell, types[i])) {
        json.writeNumber(cell);
      } else {
        Optional<Boolean> truth = Cells.truth(cell, types[i]);
        Json.write(json, truth.isPresent() ? truth.get() : cell);
      }
    }
    json.writeEndObject();
    json.writeRaw('\n');
  }

  @Override
  public List<String> finish() throws IOException {
    json.flush();
    return renamed.isEmpty()
        ? List.of()
        : List.of("repeated column names were saved as " + Texts.some(renamed, 5));
  }
}
