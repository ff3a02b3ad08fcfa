package mcpdb.schema;

import java.util.List;
import java.util.Set;
import mcpdb.domain.catalog.ForeignKey;
import mcpdb.domain.catalog.TableName;
import mcpdb.domain.text.Words;

/** A way to join two tables: a foreign key, declared or inferred. */
record JoinEdge(ForeignKey key, boolean inferred, int cost) {
  JoinEdge(ForeignKey key, boolean inferred) {
    this(key, inferred, cost(key, inferred));
  }

  boolean isSelfReference() {
    return key.from().equals(key.to());
  }

  TableName other(TableName end) {
    return key.from().equals(end) ? key.to() : key.from();
  }

  /** The two tables, in no order. */
  Set<TableName> ends() {
    return Set.copyOf(List.of(key.from(), key.to()));
  }

  /**
   * Of two equally short paths, the declared one is the better, and then the one by a plain name:
   * {@code user_id} rather than {@code approved_by}.
   */
  private static int cost(ForeignKey key, boolean inferred) {
    List<String> words = Words.stems(key.columns().get(key.columns().size() - 1));
    boolean plain =
        words.size() > 1
            && Words.stems(key.to().name()).containsAll(words.subList(0, words.size() - 1));
    return 10_000 + (inferred ? 100 : 0) + (plain ? 0 : 1);
  }
}
