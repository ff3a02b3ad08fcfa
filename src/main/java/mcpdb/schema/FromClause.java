package mcpdb.schema;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import mcpdb.domain.catalog.Column;
import mcpdb.domain.catalog.ForeignKey;
import mcpdb.domain.catalog.Table;
import mcpdb.domain.catalog.TableName;

/** A {@code FROM … JOIN … ON …} under construction, with the remarks that its joins call for. */
final class FromClause {
  private final Map<TableName, Table> tables;
  private final UnaryOperator<String> quote;
  private final Map<TableName, String> aliases = new HashMap<>();
  private final Set<String> taken = new HashSet<>();
  private final List<String> lines = new ArrayList<>();
  private final List<String> multiplying = new ArrayList<>();
  private final List<String> optional = new ArrayList<>();
  private final List<String> inferred = new ArrayList<>();

  FromClause(TableName first, Map<TableName, Table> tables, UnaryOperator<String> quote) {
    this.tables = tables;
    this.quote = quote;
    aliases.put(first, newAlias(first));
    lines.add("FROM " + first.render(quote) + " " + alias(first));
  }

  /** Joins the link's other table to {@code present}; for a self-reference, the row referred to. */
  void join(TableName present, JoinEdge link) {
    TableName added = link.other(present);
    String alias = newAlias(added);
    aliases.putIfAbsent(added, alias);
    ForeignKey key = link.key();
    Table child = requireNonNull(tables.get(key.from()));
    boolean toParent = key.from().equals(present);
    String condition =
        toParent ? condition(key, alias(present), alias) : condition(key, alias, alias(present));
    lines.add("JOIN " + added.render(quote) + " " + alias + " ON " + condition);
    if (!toParent && !child.isUnique(key.columns())) {
      multiplying.add("many " + added + " per " + present);
    }
    if (toParent
        && key.columns().stream()
            .anyMatch(name -> child.column(name).filter(Column::nullable).isPresent())) {
      optional.add(added.toString());
    }
    if (link.inferred()) {
      inferred.add(condition);
    }
  }

  /** Joins all links of a tree that holds the first table. */
  FromClause joinAll(Collection<JoinEdge> tree) {
    List<JoinEdge> waiting = new ArrayList<>(tree);
    while (!waiting.isEmpty()) {
      JoinEdge next =
          waiting.stream()
              .filter(link -> link.ends().stream().anyMatch(aliases::containsKey))
              .findFirst()
              .orElseThrow();
      waiting.remove(next);
      join(aliases.containsKey(next.key().from()) ? next.key().from() : next.key().to(), next);
    }
    return this;
  }

  /** The condition of a link between two tables that are both joined. */
  String condition(JoinEdge link) {
    return condition(link.key(), alias(link.key().from()), alias(link.key().to()));
  }

  private String condition(ForeignKey key, String child, String parent) {
    return IntStream.range(0, key.columns().size())
        .mapToObj(
            i ->
                column(child, key.columns().get(i))
                    + " = "
                    + column(parent, key.toColumns().get(i)))
        .collect(joining(" AND "));
  }

  private String column(String alias, String name) {
    return alias + "." + quote.apply(name);
  }

  List<String> lines() {
    return lines;
  }

  List<String> remarks() {
    List<String> remarks = new ArrayList<>();
    if (!multiplying.isEmpty()) {
      remarks.add("Rows multiply: " + String.join("; ", multiplying) + ".");
    }
    if (!optional.isEmpty()) {
      remarks.add(
          "Nullable key: LEFT JOIN " + String.join(", ", optional) + " to keep rows without one.");
    }
    if (!inferred.isEmpty()) {
      remarks.add(
          "Not declared, but inferred from names and types: " + String.join("; ", inferred) + ".");
    }
    return remarks;
  }

  private String alias(TableName table) {
    return requireNonNull(aliases.get(table));
  }

  /** One letter and perhaps a number, which no dialect reserves. */
  private String newAlias(TableName table) {
    String name = table.name().toLowerCase(Locale.ROOT);
    String letter = name.matches("(?s)[a-z].*") ? name.substring(0, 1) : "t";
    String alias = letter;
    for (int n = 2; !taken.add(alias); n++) {
      alias = letter + n;
    }
    return alias;
  }
}
