package mcpdb.engine.redis;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Named figures, as {@code INFO} and {@code CLIENT LIST} give them. */
record Info(Map<String, String> fields) {
  static Info of(Stream<String> entries, char separator) {
    Map<String, String> fields = new LinkedHashMap<>();
    entries.forEach(
        entry -> {
          int at = entry.indexOf(separator);
          if (at > 0) {
            fields.put(entry.substring(0, at), entry.substring(at + 1));
          }
        });
    return new Info(fields);
  }

  /** Empty if absent. */
  String text(String name) {
    return fields.getOrDefault(name, "");
  }

  /** 0 if absent. */
  long number(String name) {
    return text(name).matches("-?\\d{1,18}") ? Long.parseLong(text(name)) : 0;
  }

  /**
   * The fields called {@code prefix} and a number, such as {@code db0:keys=1,expires=0}, by that
   * number.
   */
  Map<Integer, Info> numbered(String prefix) {
    Map<Integer, Info> found = new TreeMap<>();
    fields.forEach(
        (name, value) -> {
          if (name.startsWith(prefix) && name.substring(prefix.length()).matches("\\d{1,9}")) {
            found.put(
                Integer.valueOf(name.substring(prefix.length())),
                of(Stream.of(value.split(",", -1)), '='));
          }
        });
    return found;
  }
}
