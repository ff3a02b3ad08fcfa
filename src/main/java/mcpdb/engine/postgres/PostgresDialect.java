package mcpdb.engine.postgres;

import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import mcpdb.domain.catalog.ArraySyntax;
import mcpdb.domain.catalog.Column;
import mcpdb.domain.catalog.Table;
import mcpdb.engine.sql.Definitions;
import mcpdb.engine.sql.SqlDialect;
import mcpdb.engine.sql.SqlResources;
import mcpdb.validation.mask.Protections;
import mcpdb.validation.sql.SqlSyntax;

/** PostgreSQL's SQL. */
final class PostgresDialect implements SqlDialect {
  private static final Pattern SPATIAL =
      Pattern.compile("((?:\\w+\\.)?)(?:geometry|geography)(?:\\(.*\\))?");

  static final SqlResources RESOURCES =
      new SqlResources(PostgresDialect.class, "", PostgresDialect::expand);

  /** Fills in the conditions that several statements, or several parts of one, share. */
  private static String expand(String sql) {
    return sql.replace(
            "{row security}", new SqlResources(PostgresDialect.class, "").get("row_security"))
        .replace(
            "{sequence}",
            "concat_ws(' ', format_type(s.seqtypid, NULL), 'start', s.seqstart, 'increment', s.seqincrement, 'min', s.seqmin, 'max', s.seqmax, 'cache', s.seqcache, CASE WHEN s.seqcycle THEN 'cycle' END)")
        .replace(
            "{policy applies}",
            "y.polrelid = c.oid AND y.polcmd IN ('r', '*') AND EXISTS (SELECT FROM pg_catalog.unnest(y.polroles) r WHERE CASE r WHEN 0 THEN true ELSE pg_catalog.pg_has_role(m.reader, r, 'USAGE') END)")
        .replaceAll(
            "\\{found ([^}]+)}",
            "CASE m.schema_name WHEN '' THEN pg_catalog.$1 OR pg_catalog.strpos(m.path, s.nspname) > 0 OR m.path LIKE '%\\$user%' ELSE s.nspname = m.schema_name::pg_catalog.name END")
        .replaceAll(
            "\\{of extension (\\w+)\\.oid}",
            "EXISTS (SELECT FROM pg_catalog.pg_depend WHERE classid = $1.tableoid AND objid = $1.oid AND deptype = 'e')");
  }

  @Override
  public Protections protections() {
    return Protections.of(
        """
 pg_authid.rolpassword pg_shadow.passwd pg_user_mapping.umoptions pg_user_mappings.umoptions user_mapping_options.option_value
 _pg_user_mappings.umoptions pg_subscription.subconninfo pg_statistic.stavalues? pg_hba_file_rules.options""",
        """
 pg_stats.most_common_vals pg_stats.histogram_bounds pg_stats.most_common_elems pg_stats.range_*_histogram pg_stats_ext.most_common_vals
 pg_stats_ext_exprs.most_common_vals pg_stats_ext_exprs.histogram_bounds pg_stats_ext_exprs.most_common_elems pg_statistic_ext_data.stxd*
 pg_stat_activity.query pg_stat_statements.query pg_toast_*.chunk_data""",
        Map.of("pg_stats", "tablename IN ('pg_authid', 'pg_user_mapping', 'pg_subscription')"),
        "information_schema\\..*|.*\\.(pg_\\w+|current_setting)",
        "pg_stat_get_activity|pg_stat_get_backend_activity|pg_mcv_list_items");
  }

  @Override
  public Definitions definitions() {
    return new PostgresDefinitions();
  }

  @Override
  public SqlSyntax syntax() {
    return PostgresSyntax.SYNTAX;
  }

  @Override
  public SqlResources resources() {
    return RESOURCES;
  }

  @Override
  public String sample(Table table, String list, int rows, boolean spread) {
    // Aims a little short of the limit, which would otherwise cut off the table's last pages.
    boolean byPages =
        spread
            && !table.kind().equals("view")
            && !table.kind().startsWith("foreign")
            && table.estimatedRows() > 2L * rows;
    String pages =
        byPages ? " TABLESAMPLE SYSTEM (" + 90.0 * rows / table.estimatedRows() + ")" : "";
    return "SELECT "
        + list
        + " FROM "
        + table.name().render(syntax()::quote)
        + pages
        + " LIMIT "
        + rows;
  }

  /**
   * A type's name has its schema where that is not on the path, and PostGIS keeps its functions in
   * the same one.
   */
  @Override
  public Optional<String> legible(Column column) {
    Matcher type = SPATIAL.matcher(column.type());
    return type.matches()
        ? Optional.of(type.group(1) + "st_asewkt(" + syntax().quote(column.name()) + ")")
        : Optional.empty();
  }

  @Override
  public boolean sharesTrips() {
    return true;
  }

  @Override
  public Optional<ArraySyntax> arrays() {
    return Optional.of(
        new ArraySyntax(
            "%2$s = ANY (%1$s)",
            "unnest(%s)",
            "ANY matches a repeated element once, and drops a row without a match. For a row per element, also of unmatched ones, LEFT JOIN unnest(the array) AS e ON true, and then LEFT JOIN on e."));
  }
}
