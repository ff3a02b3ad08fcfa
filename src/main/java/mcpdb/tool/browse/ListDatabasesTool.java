package mcpdb.tool.browse;

import java.util.List;
import mcpdb.connection.DriverProvider;
import mcpdb.connection.Lease;
import mcpdb.domain.Database;
import mcpdb.domain.RowSink;
import mcpdb.domain.Texts;
import mcpdb.format.Results;
import mcpdb.tool.Arguments;
import mcpdb.tool.DatabaseScopedTool;
import mcpdb.tool.Parameter;
import mcpdb.tool.Reply;
import mcpdb.tool.ToolSpec;

/** {@code list_databases}. */
public final class ListDatabasesTool extends DatabaseScopedTool {
  public ListDatabasesTool(DriverProvider drivers) {
    super(
        drivers,
        new ToolSpec(
            "list_databases",
            "List databases",
            "The databases on the server.",
            Parameter.optional("include_system", Parameter.Type.BOOLEAN, "")));
  }

  @Override
  protected Reply run(Arguments arguments, Lease lease) {
    boolean system = arguments.flag("include_system");
    List<Database> all = lease.driver().databases(lease.call());
    List<Database> shown =
        all.stream()
            .filter(
                database ->
                    system
                        || !database.system()
                        || database.name().equals(lease.destination().database()))
            .toList();
    int width = shown.stream().allMatch(database -> database.detail().isEmpty()) ? 1 : 2;
    Results results = results(lease, Integer.MAX_VALUE, "");
    RowSink sink =
        results.table(
            List.of("name", "detail").subList(0, width),
            shown.stream()
                .map(database -> List.of(database.name(), database.detail()).subList(0, width)));
    if (shown.size() < all.size()) {
      sink.note(
          Texts.count(all.size() - shown.size(), "system database")
              + " not shown (include_system)");
    }
    return reply(results, lease);
  }
}
