package mcpdb.engine.redis;

import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Named figures, as {@code INFO} and {@code CLIENT LIST} give them. */
record Info(Map<String, String> fields) {
  static Info of(Stream<String> entries, String separator) {
    return new Info(
        entries
            .map(entry -> entry.split(separator, 2))
            .filter(pair -> pair.length == 2)
            .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1], (first, last) -> last)));
  }

  /** Empty if absent. */
  String text(String name) {
    return fields.getOrDefault(name, "");
  }

  /** 0 if absent. */
  long number(String name) {
    return text(name).matches("-?\\d{1,18}") ? Long.parseLong(text(name)) : 0;
  }

  /** The fields of one such as {@code cmdstat_get:calls=1,usec=2}. */
  Info nested(String name) {
    return of(Stream.of(text(name).split(",", -1)), "=");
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
            found.put(Integer.valueOf(name.substring(prefix.length())), nested(name));
          }
        });
    return found;
  }
}
