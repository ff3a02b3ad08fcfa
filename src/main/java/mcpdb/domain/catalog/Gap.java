package mcpdb.domain.catalog;

import java.util.List;

/**
 * Something that a database may hold and a catalog read did not cover.
 *
 * @param subject such as {@code triggers}
 * @param kinds of the objects and properties that may therefore be missing
 * @param right what the account lacks; empty if no account would help
 */
public record Gap(String subject, List<String> kinds, String right) {
  /** Whether an object of this kind, or a property of this name, falls into it. */
  public boolean covers(String kindOrProperty) {
    return kinds.stream()
        .anyMatch(kind -> kindOrProperty.equals(kind) || kindOrProperty.startsWith(kind + " "));
  }

  /** For a status line. */
  public String note() {
    return subject + " not checked: this account lacks " + right;
  }
}
