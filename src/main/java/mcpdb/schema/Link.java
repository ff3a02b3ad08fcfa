package mcpdb.schema;

import java.util.List;
import java.util.Set;
import mcpdb.domain.ForeignKey;
import mcpdb.domain.TableName;

/** A way to join two tables: a foreign key, declared or inferred. */
record Link(ForeignKey key, boolean inferred) {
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

  /** Of two equally short paths, the declared one is the better. */
  int cost() {
    return inferred ? 101 : 100;
  }
}
