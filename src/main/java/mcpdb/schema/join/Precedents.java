package mcpdb.schema.join;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import mcpdb.domain.catalog.Column;
import mcpdb.domain.catalog.Table;
import mcpdb.domain.catalog.TableName;

/** What a column's name has been seen to mean in one schema, for the other columns of that name. */
final class Precedents {
  private final Convention convention;
  private final Map<String, Map<TableName, Integer>> parents = new HashMap<>();

  Precedents(Convention convention) {
    this.convention = convention;
  }

  void learn(Link known) {
    if (known.columns().size() == 1 && !known.isSelfReference()) {
      learn(convention.read(known.column()), known.parent());
    }
  }

  /**
   * What a detail calls the table that it is named after, others may call it too: {@code user_id}
   * in {@code user_login_role}.
   */
  void learnFromDetail(Table detail, TableAliases aliases) {
    List<Table> heads = aliases.heads(detail).toList();
    for (Column column : heads.isEmpty() ? List.<Column>of() : detail.columns()) {
      Convention.Reading reading = convention.read(column.name());
      if (!reading.marker().isEmpty()
          && !Keys.isGenerated(column)
          && aliases.find(reading.subject(), detail).stream()
              .noneMatch(TableAliases.Match::isSure)) {
        heads.stream()
            .filter(head -> aliases.isAlike(reading.subject(), head))
            .findFirst()
            .ifPresent(head -> learn(reading, head));
      }
    }
  }

  private void learn(Convention.Reading reading, Table parent) {
    if (!reading.subject().isEmpty()) {
      parents
          .computeIfAbsent(reading.spelling(), same -> new HashMap<>())
          .merge(parent.name(), 1, Integer::sum);
    }
  }

  boolean knows(String spelling) {
    return parents.containsKey(spelling);
  }

  /** Each table that the name has meant, with a doubt that falls with its share of the cases. */
  void forEach(String spelling, BiConsumer<TableName, Double> meant) {
    Map<TableName, Integer> before = parents.getOrDefault(spelling, Map.of());
    double all = before.values().stream().mapToInt(n -> n).sum();
    before.forEach((table, times) -> meant.accept(table, 0.05 + 0.9 * (1 - times / (all + 0.5))));
  }
}
