package mcpdb.engine.sqlserver;

import java.math.BigDecimal;
import java.util.Map;
import java.util.Optional;
import mcpdb.domain.catalog.Column;
import mcpdb.domain.catalog.Table;
import mcpdb.engine.sql.Definitions;
import mcpdb.engine.sql.SqlDialect;
import mcpdb.engine.sql.SqlResources;
import mcpdb.validation.mask.Protections;
import mcpdb.validation.sql.SqlStatement;
import mcpdb.validation.sql.SqlSyntax;

/** SQL Server's SQL. */
final class SqlServerDialect implements SqlDialect {
  static final SqlResources RESOURCES = new SqlResources(SqlServerDialect.class, "");

  @Override
  public SqlSyntax syntax() {
    return SqlServerSyntax.SYNTAX;
  }

  @Override
  public SqlResources resources() {
    return RESOURCES;
  }

  @Override
  public Protections protections() {
    return Protections.of(
        "sys.sql_logins.password_hash syslogins.password sysusers.password sys.servers.provider_string sysservers.providerstring",
        "",
        Map.of(),
        "(sys|information_schema)\\..*|.*\\.(sys\\w+|object_definition)",
        "dm_db_stats_histogram|dm_exec_(sql_text|query_plan|text_query_plan|input_buffer|query_statistics_xml)|query_store_(query_text|plan)|fn_dblog|fn_cdc_\\w+|changetable|(contains|freetext)table|semantic\\w+table|dm_fts_index_keywords\\w*");
  }

  @Override
  public Definitions definitions() {
    return new SqlServerDefinitions();
  }

  @Override
  public String withLimit(SqlStatement statement, int rows) {
    return RowLimit.add(statement, rows);
  }

  @Override
  public String sample(Table table, String list, int rows, boolean spread) {
    String from = table.name().render(syntax()::quote);
    if (table.kind().startsWith("memory")) {
      // Inside a transaction such a table can be read at no lower level.
      from += " WITH (SNAPSHOT)";
    } else if (spread && table.kind().equals("table") && table.estimatedRows() > 2L * rows) {
      // Aims a little short of the limit, which would otherwise cut off the table's last pages.
      from +=
          " TABLESAMPLE SYSTEM ("
              + BigDecimal.valueOf(90.0 * rows / table.estimatedRows()).toPlainString()
              + " PERCENT)";
    }
    return "SELECT" + RowLimit.top(rows) + " " + list + " FROM " + from;
  }

  @Override
  public Optional<String> legible(Column column) {
    return column.type().matches("geometry|geography|hierarchyid")
        ? Optional.of("CAST(" + syntax().quote(column.name()) + " AS nvarchar(max))")
        : Optional.empty();
  }
}
