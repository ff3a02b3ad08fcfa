package mcpdb.engine.clickhouse;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import mcpdb.domain.call.Lease;
import mcpdb.domain.error.ToolException;
import mcpdb.engine.sql.Definitions;
import mcpdb.engine.sql.SqlReader;
import mcpdb.validation.sql.Definition;
import mcpdb.validation.sql.Mention;

/** Reads the views, row policies and user-defined functions behind names. */
final class ClickhouseDefinitions implements Definitions {
  /**
   * Whether the account has shown that it may not read the row policies. {@code doctor} says so.
   */
  private volatile boolean policiesHidden;

  @Override
  public Map<Mention, List<Definition>> read(SqlReader reader, Lease lease, Set<Mention> mentions) {
    Map<Boolean, List<Mention>> isTable =
        mentions.stream()
            .collect(Collectors.partitioningBy(mention -> mention.kind() == Mention.Kind.TABLE));
    List<Mention> calls = isTable.getOrDefault(false, List.of());
    // The first call stands for all, since the list of functions has no index.
    Map<Mention, List<Definition>> found =
        new HashMap<>(
            lookUp(
                reader,
                lease,
                Stream.concat(
                        isTable.getOrDefault(true, List.of()).stream(), calls.stream().limit(1))
                    .toList()));
    List<Definition> functions =
        calls.isEmpty() ? List.of() : found.getOrDefault(calls.get(0), List.of());
    for (Mention call : calls) {
      found.put(
          call,
          functions.stream()
              .filter(function -> function.name().name().equalsIgnoreCase(call.name()))
              .toList());
    }
    return found;
  }

  private Map<Mention, List<Definition>> lookUp(
      SqlReader reader, Lease lease, List<Mention> mentions) {
    boolean policies = !policiesHidden;
    try {
      return Definitions.each(reader, lease, mentions, mention -> query(mention, policies));
    } catch (ToolException e) {
      if (!policies || !e.getMessage().contains("row_policies")) {
        throw e;
      }
      policiesHidden = true;
      return lookUp(reader, lease, mentions);
    }
  }

  private static Map.Entry<String, List<String>> query(Mention mention, boolean policies) {
    if (mention.kind() != Mention.Kind.TABLE) {
      return Map.entry(ClickhouseDialect.RESOURCES.get("functions"), List.of());
    }
    String database = mention.schema().isEmpty() ? mention.scope() : mention.schema();
    String name = mention.name();
    String table = ClickhouseDialect.RESOURCES.get("table");
    return policies
        ? Map.entry(
            table + "\nUNION ALL\n" + ClickhouseDialect.RESOURCES.get("policy"),
            List.of(database, database, name, name, database, database, name))
        : Map.entry(table, List.of(database, database, name));
  }
}
