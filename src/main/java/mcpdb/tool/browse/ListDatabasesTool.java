package mcpdb.tool.browse;

import java.util.List;
import mcpdb.connection.DriverProvider;
import mcpdb.connection.LeasedDriver;
import mcpdb.domain.catalog.Database;
import mcpdb.domain.rows.RowSink;
import mcpdb.domain.text.Texts;
import mcpdb.format.Results;
import mcpdb.tool.Arguments;
import mcpdb.tool.DatabaseScopedTool;
import mcpdb.tool.Parameter;
import mcpdb.tool.Reply;

/** {@code list_databases}. */
public final class ListDatabasesTool extends DatabaseScopedTool {
  public ListDatabasesTool(DriverProvider drivers) {
    super(
        drivers,
        "list_databases",
        "List databases",
        "The databases on the server.",
        Parameter.optional("include_system", Parameter.Type.BOOLEAN, ""));
  }

  @Override
  protected Reply run(Arguments arguments, LeasedDriver db) {
    boolean system = arguments.flag("include_system");
    List<Database> all = db.driver().databases(db.lease());
    List<Database> shown =
        all.stream()
            .filter(
                database ->
                    system
                        || !database.system()
                        || database.name().equals(db.destination().database()))
            .toList();
    int width = shown.stream().allMatch(database -> database.detail().isEmpty()) ? 1 : 2;
    Results results = results(db, Integer.MAX_VALUE, "");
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
    return reply(results, db);
  }
}
