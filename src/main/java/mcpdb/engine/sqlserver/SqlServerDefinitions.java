package mcpdb.engine.sqlserver;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import mcpdb.domain.call.Lease;
import mcpdb.domain.catalog.TableName;
import mcpdb.domain.error.ErrorKind;
import mcpdb.domain.error.ToolException;
import mcpdb.engine.sql.Definitions;
import mcpdb.engine.sql.SqlReader;
import mcpdb.validation.sql.Definition;
import mcpdb.validation.sql.Mention;

/** Reads the views, functions and row security behind names. */
final class SqlServerDefinitions implements Definitions {
  /**
   * A function is called with its schema, or where a table stands; any other call is of a built-in.
   */
  @Override
  public Map<Mention, List<Definition>> read(SqlReader reader, Lease lease, Set<Mention> mentions) {
    List<Mention> asked =
        mentions.stream()
            .filter(mention -> mention.kind() == Mention.Kind.TABLE || !mention.schema().isEmpty())
            .toList();
    try {
      return Definitions.each(reader, lease, asked, SqlServerDefinitions::query);
    } catch (ToolException e) {
      if (e.kind() != ErrorKind.QUERY_FAILED) {
        throw e;
      }
      // Where the catalog is closed or incomplete, every name may be a view whose definition is
      // hidden.
      return asked.stream()
          .collect(
              Collectors.toMap(
                  mention -> mention,
                  mention ->
                      List.of(
                          new Definition(
                              "view",
                              new TableName(mention.schema(), mention.name()),
                              Optional.empty(),
                              "",
                              false,
                              ""))));
    }
  }

  private static Map.Entry<String, List<String>> query(Mention mention) {
    List<String> qualifiers = mention.qualifiers();
    return Map.entry(
        SqlServerDialect.RESOURCES.get("definition"),
        List.of(
            qualifiers.size() > 1
                ? String.join(".", qualifiers.subList(0, qualifiers.size() - 1))
                : "",
            new TableName(
                    mention.schema().isEmpty() ? mention.scope() : mention.schema(), mention.name())
                .render(SqlServerSyntax.SYNTAX::quote),
            new TableName(mention.schema(), mention.name()).render(SqlServerSyntax.SYNTAX::quote)));
  }
}
