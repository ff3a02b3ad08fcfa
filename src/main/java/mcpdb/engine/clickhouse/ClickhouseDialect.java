package mcpdb.engine.clickhouse;

import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import mcpdb.domain.catalog.ArraySyntax;
import mcpdb.domain.catalog.Column;
import mcpdb.engine.sql.Definitions;
import mcpdb.engine.sql.SqlDialect;
import mcpdb.engine.sql.SqlResources;
import mcpdb.validation.mask.Protections;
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
  public Protections protections() {
    return Protections.of(
        "system.users.auth_params system.named_collections.collection system.named_collections.create_query",
        """
 system.*.query system.*.formatted_query system.*.exception system.*.last_exception system.text_log.message system.text_log.value* system.errors.last_error_message
 system.mutations.command system.mutations.latest_fail_reason system.*.partition system.*.partition_id
          system.*parts*.name system.*parts*.parent_name system.*.*part_name* system.*parts*.m??_date system.*parts*.m??_time system.*parts*.path system.*.*part_path* system.part_log.path_on_disk system.part_log.merged_from""",
        Map.of(),
        "(system|information_schema)\\..*",
        "merge|dictionary|mergetree\\w*|loop|(dict(get|has|isin)|joinget)\\w*|show processlist");
  }

  @Override
  public SqlResources resources() {
    return RESOURCES;
  }

  @Override
  public String withLimit(SqlStatement statement, int rows) {
    return HttpQuery.withLimit(statement, rows);
  }

  @Override
  public Optional<UnaryOperator<String>> packsAsText() {
    return Optional.of(value -> "ifNull(toString(" + value + "), '')");
  }

  @Override
  public boolean sendsSingly() {
    return true;
  }

  /** An equality is joined by a hash table, while {@code has} would compare every pair of rows. */
  @Override
  public Optional<ArraySyntax> arrays() {
    return Optional.of(
        new ArraySyntax(
            "arrayJoin(%s) = %s",
            "arrayJoin(%s)",
            "arrayJoin gives a row per element, also per repeated one unless you add arrayDistinct, and none for an empty array. To keep those rows, or to select the element or its Nested siblings, use LEFT ARRAY JOIN instead, and then LEFT JOIN."));
  }

  @Override
  public Optional<String> legible(Column column) {
    return column.type().startsWith("AggregateFunction(")
        ? Optional.of("finalizeAggregation(" + syntax.quote(column.name()) + ")")
        : Optional.empty();
  }
}
