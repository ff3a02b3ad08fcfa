package mcpdb.schema.join;

import static java.util.stream.Collectors.toSet;

import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import mcpdb.domain.catalog.Table;

/** Tables and the links that join them, each link to a table that an earlier one brought in. */
record JoinTree(List<Table> tables, List<Link> links) {
  static JoinTree of(Table first) {
    return new JoinTree(List.of(first), List.of());
  }

  boolean has(Table table) {
    return tables.stream().anyMatch(each -> each.name().equals(table.name()));
  }

  /** The table that a link brings in stands one place after the link. */
  Table added(int link) {
    return tables.get(link + 1);
  }

  JoinTree with(Link link, Table added) {
    return new JoinTree(
        Stream.concat(tables.stream(), Stream.of(added)).toList(),
        Stream.concat(links.stream(), Stream.of(link)).toList());
  }

  List<Link> linksAt(Table table) {
    return links.stream()
        .filter(link -> link.startsAt(table) || link.parent().name().equals(table.name()))
        .toList();
  }

  Set<Link.Id> id() {
    return links.stream().map(Link::id).collect(toSet());
  }
}
