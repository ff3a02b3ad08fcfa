package mcpdb.engine.clickhouse;

import mcpdb.engine.sql.Definitions;
import mcpdb.engine.sql.SqlDialect;
import mcpdb.engine.sql.SqlResources;
import mcpdb.validation.sql.SqlStatement;
import mcpdb.validation.sql.SqlSyntax;

/** ClickHouse's SQL. */
record ClickhouseDialect(SqlSyntax syntax, Definitions definitions) implements SqlDialect {
  /** A row policy that holds rows back from this account or one of its roles. */
  private static final String POLICY_FILTERS =
      """
  select_filter NOT IN ('1', 'true') AND if(apply_to_all, NOT hasAny(apply_to_except, arrayPushBack(enabledRoles(), currentUser())),
  hasAny(apply_to_list, arrayPushBack(enabledRoles(), currentUser())))""";

  static final SqlResources RESOURCES =
      new SqlResources(
          ClickhouseDialect.class, "", sql -> sql.replace("{policy filters}", POLICY_FILTERS));

  @Override
  public SqlResources resources() {
    return RESOURCES;
  }

  @Override
  public String withLimit(SqlStatement statement, int rows) {
    return HttpQuery.withLimit(statement, rows);
  }
}
