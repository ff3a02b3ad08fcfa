package mcpdb.engine.clickhouse;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import mcpdb.domain.call.Lease;
import mcpdb.domain.catalog.TableName;
import mcpdb.domain.error.ToolException;
import mcpdb.engine.sql.Definitions;
import mcpdb.engine.sql.Row;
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
    Map<Mention, List<Definition>> found =
        new HashMap<>(tables(reader, lease, isTable.getOrDefault(true, List.of())));
    List<Mention> calls = isTable.getOrDefault(false, List.of());
    List<Row> functions = calls.isEmpty() ? List.of() : reader.resource(lease, "functions");
    for (Mention call : calls) {
      found.put(
          call,
          functions.stream()
              .filter(row -> row.text("name").equalsIgnoreCase(call.name()))
              .map(ClickhouseDefinitions::function)
              .toList());
    }
    return found;
  }

  private Map<Mention, List<Definition>> tables(
      SqlReader reader, Lease lease, List<Mention> mentions) {
    boolean policies = !policiesHidden;
    try {
      return Definitions.each(reader, lease, mentions, mention -> query(mention, policies));
    } catch (ToolException e) {
      if (!policies || !e.getMessage().contains("row_policies")) {
        throw e;
      }
      policiesHidden = true;
      return tables(reader, lease, mentions);
    }
  }

  private static Map.Entry<String, List<String>> query(Mention mention, boolean policies) {
    String database = mention.schema().isEmpty() ? mention.scope() : mention.schema();
    String name = mention.name();
    String table = ClickhouseDialect.RESOURCES.get("table");
    return policies
        ? Map.entry(
            table + "\nUNION ALL\n" + ClickhouseDialect.RESOURCES.get("policy"),
            List.of(database, database, name, name, database, database, name))
        : Map.entry(table, List.of(database, database, name));
  }

  private static Definition function(Row row) {
    Optional<String> body =
        Optional.of(row.text("create_query"))
            .filter(text -> row.text("origin").equals("SQLUserDefined"));
    return new Definition(
        "function",
        TableName.of(row.text("name")),
        body,
        "runs a program on the server",
        false,
        "");
  }
}
