package mcpdb.schema.join;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import mcpdb.domain.catalog.Catalog;
import mcpdb.domain.catalog.Column;
import mcpdb.domain.catalog.ForeignKey;
import mcpdb.domain.catalog.JoinUse;
import mcpdb.domain.catalog.Table;
import mcpdb.domain.catalog.TableName;
import mcpdb.schema.TableNames;

/** Every link that the evidence suggests among the tables around those asked for. */
final class LinkGraph {
  /**
   * With more schemas than this, as with one for each tenant, names are read only in those asked
   * about.
   */
  private static final int MOST_SCHEMAS = 20;

  final Names names;
  private final boolean mostlyDeclares;
  private final Map<TableName, Table> tables = new HashMap<>();
  private final Map<String, SchemaKeys> schemas = new LinkedHashMap<>();
  private final Map<Link.Id, Link> links = new LinkedHashMap<>();
  private final Map<TableName, List<Link>> byTable = new HashMap<>();
  private final Map<TableName, List<Link>> byChild = new HashMap<>();
  private final Map<TableName, Set<String>> known = new HashMap<>();
  private final Map<TableName, Integer> referrers = new HashMap<>();

  LinkGraph(
      Catalog catalog,
      List<Table> wanted,
      List<JoinUse> uses,
      JoinSyntax syntax,
      Runnable checkActive) {
    names = new Names(catalog.tables());
    catalog.tables().forEach(table -> tables.put(table.name(), table));
    Map<String, List<Table>> bySchema =
        catalog.tables().stream()
            .collect(groupingBy(table -> table.name().schema(), TreeMap::new, toList()));
    Stream.concat(
            wanted.stream().map(table -> table.name().schema()),
            bySchema.keySet().stream()
                .filter(schema -> schema.isEmpty() || bySchema.size() <= MOST_SCHEMAS))
        .distinct()
        .forEach(
            schema -> {
              checkActive.run();
              schemas.put(
                  schema,
                  new SchemaKeys(bySchema.getOrDefault(schema, List.of()), names, checkActive));
            });
    catalog.foreignKeys().forEach(this::declare);
    mostlyDeclares = catalog.foreignKeys().size() * 2 > tables.size();
    TableNames resolver = new TableNames(catalog);
    uses.forEach(use -> use(use, resolver));
    KeyInference inference = new KeyInference(schemas, names, wanted);
    for (Table table : catalog.tables()) {
      checkActive.run();
      if (schemas.containsKey(table.name().schema())
          && (!table.isView()
              || wanted.stream().anyMatch(each -> each.name().equals(table.name())))) {
        inference
            .from(table, known.getOrDefault(table.name(), Set.of()))
            .forEach(link -> links.merge(link.id(), link, LinkGraph::confirmed));
      }
    }
    links.values().stream()
        .filter(link -> link.isVouchedFor() || !link.leadsToArray())
        .filter(syntax::canWrite)
        .forEach(this::index);
  }

  private static Link confirmed(Link used, Link named) {
    return used.uses().stream()
        .reduce(
            named.doubt() < used.doubt() ? named : used,
            (link, use) -> link.uses().contains(use) ? link : link.usedBy(use),
            (a, b) -> b);
  }

  private void declare(ForeignKey key) {
    Table child = tables.get(key.from());
    Table parent = tables.get(key.to());
    if (child != null && parent != null) {
      Link link =
          new Link(
              child,
              key.columns(),
              parent,
              key.toColumns(),
              Link.Origin.DECLARED,
              0,
              key.actions(),
              "",
              List.of());
      links.put(link.id(), link);
      settle(link);
    }
  }

  /** Its column needs no guess, and its name is a precedent for others. */
  private void settle(Link link) {
    known.computeIfAbsent(link.child().name(), name -> new HashSet<>()).add(link.column());
    Optional.ofNullable(schemas.get(link.child().name().schema()))
        .ifPresent(keys -> keys.precedents.learn(link));
  }

  private void use(JoinUse use, TableNames resolver) {
    List<Table> left = resolver.matching(use.left().table());
    List<Table> right = resolver.matching(use.right().table());
    if (left.size() != 1 || right.size() != 1) {
      return;
    }
    Link forth = used(left.get(0), use.left(), right.get(0), use.right());
    Link back = used(right.get(0), use.right(), left.get(0), use.left());
    if (forth.columns().size() < use.left().columns().size()
        || back.columns().size() < use.right().columns().size()
        || (forth.isSelfReference() && forth.columns().equals(back.columns()))) {
      return;
    }
    boolean reversed =
        links.containsKey(back.id())
            || back.isArray()
            || (!forth.isArray()
                && !links.containsKey(forth.id())
                && keyness(back) > keyness(forth));
    Link link = reversed ? back : forth;
    // Two columns that are no keys most often just share a parent.
    if (keyness(link) > 0 || use.kind() == JoinUse.Kind.NOTE || links.containsKey(link.id())) {
      Link now = links.getOrDefault(link.id(), link).usedBy(use);
      links.put(link.id(), now);
      if (now.isVouchedFor() && now.uses().size() == 1) {
        settle(now);
      }
    }
  }

  private static Link used(Table child, JoinUse.Side from, Table parent, JoinUse.Side to) {
    return Link.guessed(
        child, existing(child, from), parent, existing(parent, to), Link.Origin.USE, 0.35);
  }

  private static List<String> existing(Table table, JoinUse.Side side) {
    return side.columns().stream()
        .flatMap(name -> table.column(name).stream())
        .map(Column::name)
        .toList();
  }

  /** How much the parent's columns look like its key. */
  private int keyness(Link link) {
    List<String> primary = Keys.primary(link.parent(), names);
    return (link.parent().isUnique(link.parentColumns()) || primary.isEmpty() ? 1 : 0)
        + (!primary.isEmpty() && link.parentColumns().containsAll(primary) ? 2 : 0)
        + (link.parent().column(link.parentColumn()).filter(Keys::isGenerated).isPresent() ? 1 : 0);
  }

  private void index(Link link) {
    byChild.computeIfAbsent(link.child().name(), name -> new ArrayList<>()).add(link);
    byTable.computeIfAbsent(link.child().name(), name -> new ArrayList<>()).add(link);
    if (!link.isSelfReference()) {
      byTable.computeIfAbsent(link.parent().name(), name -> new ArrayList<>()).add(link);
      if (!link.isPolymorphic() && link.doubt() < 0.5) {
        referrers.merge(link.parent().name(), 1, Integer::sum);
      }
    }
  }

  List<Link> links(Table table) {
    return byTable.getOrDefault(table.name(), List.of());
  }

  /** How many keys lead to the table. */
  int referrers(Table table) {
    return referrers.getOrDefault(table.name(), 0);
  }

  /** The stems of its name, without a prefix. */
  List<String> core(Table table) {
    SchemaKeys keys = schemas.get(table.name().schema());
    return keys == null ? names.stems(table) : keys.aliases.core(table);
  }

  /**
   * The stems of a column's name, without what marks it as a key and without its table's prefix.
   */
  List<String> subject(Table table, String column) {
    SchemaKeys keys =
        schemas.getOrDefault(table.name().schema(), schemas.values().iterator().next());
    return Names.stems(keys.convention.read(column).after(keys.convention.prefix(table)));
  }

  /** Columns that are marked as references, but lead to no table. */
  List<String> unexplained(Table table) {
    SchemaKeys keys = requireNonNull(schemas.get(table.name().schema()));
    List<String> key = Keys.primary(table, names);
    return table.columns().stream()
        .map(Column::name)
        .filter(
            name ->
                !key.equals(List.of(name))
                    && !keys.convention.read(name).marker().isEmpty()
                    && keys(table).noneMatch(link -> link.columns().contains(name)))
        .map(name -> table.name() + "." + name)
        .toList();
  }

  /** The links by which a table refers to others. */
  Stream<Link> keys(Table table) {
    return byChild.getOrDefault(table.name(), List.of()).stream();
  }

  /** Whether keys are usually declared here, so that one which is not is less likely to be one. */
  boolean mostlyDeclares() {
    return mostlyDeclares;
  }
}
