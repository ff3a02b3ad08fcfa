package mcpdb.schema.join;

import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import mcpdb.domain.catalog.Column;
import mcpdb.domain.catalog.JoinUse;
import mcpdb.domain.catalog.Table;
import mcpdb.domain.catalog.TableName;

/**
 * A way to join two tables, from the one that refers to the one that is referred to.
 *
 * @param doubt 0 for a declared key; about 1 for a name that is as likely to mislead as not
 * @param typeColumn for a polymorphic link, the column that says which table is meant; else empty
 * @param uses the notes, views and statements that make this join
 */
public record Link(
    Table child,
    List<String> columns,
    Table parent,
    List<String> parentColumns,
    Origin origin,
    double doubt,
    String actions,
    String typeColumn,
    List<JoinUse> uses) {
  /** What first suggested a link. */
  public enum Origin {
    DECLARED,
    USE,
    NAME,
    /**
     * Both columns hold identifiers that are unique across tables, so only their values can tell.
     */
    TYPE
  }

  /** Stands for a link in maps, where comparing whole tables would be slow. */
  record Id(TableName child, Set<String> columns, TableName parent, Set<String> parentColumns) {}

  static Link guessed(
      Table child,
      List<String> columns,
      Table parent,
      List<String> parentColumns,
      Origin origin,
      double doubt) {
    return new Link(child, columns, parent, parentColumns, origin, doubt, "", "", List.of());
  }

  Id id() {
    return new Id(child.name(), Set.copyOf(columns), parent.name(), Set.copyOf(parentColumns));
  }

  Link usedBy(JoinUse use) {
    return new Link(
        child,
        columns,
        parent,
        parentColumns,
        origin,
        doubt,
        actions,
        typeColumn,
        Stream.concat(uses.stream(), Stream.of(use)).toList());
  }

  /** The column that tells the rows apart; those before it, such as a tenant's, only scope it. */
  public String column() {
    return columns.get(columns.size() - 1);
  }

  public String parentColumn() {
    return parentColumns.get(parentColumns.size() - 1);
  }

  public boolean isPolymorphic() {
    return !typeColumn.isEmpty();
  }

  boolean has(JoinUse.Kind kind) {
    return uses.stream().anyMatch(use -> use.kind() == kind);
  }

  /**
   * Whether the database or its owners vouch for it. A recorded statement may be anybody's attempt.
   */
  public boolean isVouchedFor() {
    return origin == Origin.DECLARED || has(JoinUse.Kind.NOTE) || has(JoinUse.Kind.VIEW);
  }

  /**
   * Whether the child keeps as text, in some rows at least, what its parent keeps as a number or an
   * identifier.
   */
  public boolean needsConversion() {
    return origin != Origin.DECLARED
        && parent
            .column(parentColumn())
            .map(KeyType::of)
            .filter(key -> key == KeyType.INTEGER || key.isUniversal())
            .isPresent()
        && child
            .column(column())
            .filter(own -> KeyType.of(own) == KeyType.TEXT || own.type().contains("|string"))
            .isPresent();
  }

  /** Whether the database has checked every row against it. */
  public boolean isEnforced() {
    return origin == Origin.DECLARED
        && Stream.of("not valid", "not enforced", "not trusted", "disabled")
            .noneMatch(actions::contains);
  }

  boolean hasNumericKey() {
    return parent
        .column(parentColumn())
        .filter(key -> KeyType.of(key) == KeyType.INTEGER)
        .isPresent();
  }

  /** Whether each row lists its parents in a SQL array. */
  public boolean isArray() {
    return child.column(column()).filter(KeyType::isArray).isPresent() && !leadsToArray();
  }

  boolean leadsToArray() {
    return parent.column(parentColumn()).filter(KeyType::isArray).isPresent();
  }

  /** Whether the column is known to hold whole numbers. */
  public boolean isNumeric() {
    return child.column(column()).filter(own -> KeyType.of(own) == KeyType.INTEGER).isPresent();
  }

  boolean isSelfReference() {
    return child.name().equals(parent.name());
  }

  boolean startsAt(Table table) {
    return child.name().equals(table.name());
  }

  Table other(Table end) {
    return startsAt(end) ? parent : child;
  }

  boolean isNullable() {
    return columns.stream()
        .anyMatch(name -> child.column(name).filter(Column::nullable).isPresent());
  }

  boolean isOneToOne() {
    return child.isUnique(columns) && !isArray();
  }

  @Override
  public String toString() {
    return child.name() + "." + String.join("+", columns);
  }
}
