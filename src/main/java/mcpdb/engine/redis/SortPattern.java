package mcpdb.engine.redis;

import java.util.ArrayList;
import java.util.List;
import mcpdb.validation.keyvalue.Command;

/**
 * A {@code BY} or {@code GET} of {@code SORT_RO}, which reads the key that each element spells in
 * place of its first star.
 */
record SortPattern(boolean isGet, String text) {
  static List<SortPattern> of(Command sort) {
    List<SortPattern> patterns = new ArrayList<>();
    for (int i = 2; i < sort.size(); i++) {
      String option = sort.keyword(i);
      if (option.equals("BY") || option.equals("GET")) {
        patterns.add(new SortPattern(option.equals("GET"), KeyRules.text(sort.word(++i))));
      }
    }
    return patterns;
  }

  /** The patterns that give each row its values, in order. */
  static List<SortPattern> gets(Command sort) {
    return of(sort).stream().filter(SortPattern::isGet).toList();
  }

  boolean readsKeys() {
    return text.contains("*");
  }

  String prefix() {
    return text.substring(0, text.indexOf('*'));
  }

  /** Empty where it reads strings. */
  String field() {
    int arrow = text.indexOf("->", text.indexOf('*'));
    return arrow < 0 ? "" : text.substring(arrow + 2);
  }
}
