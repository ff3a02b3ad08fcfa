package mcpdb.engine.postgres;

import java.util.List;
import mcpdb.domain.error.ToolException;
import mcpdb.validation.sql.Lexical;
import mcpdb.validation.sql.Preamble;
import mcpdb.validation.sql.SqlSyntax;
import mcpdb.validation.sql.Token;

/** PostgreSQL's data for layer one. */
public final class PostgresSyntax {
  /**
   * The functions listed here are refused without a connection; {@link PostgresDefinitions} finds
   * all others in the catalog.
   */
  public static final SqlSyntax SYNTAX =
      new SqlSyntax(
              Lexical.PREFIXED_ESCAPES,
              Lexical.DOLLAR_QUOTES,
              Lexical.NESTED_COMMENTS,
              Lexical.ANY_CHARACTER_IN_NAMES)
          .firstWords("values table show")
          .explain(
              "explain",
              "analyze analyse verbose costs settings generic_plan buffers serialize wal timing summary memory format")
          .attributeCalls()
          .userOperators()
          .timeLimit("statement_timeout", 1)
          .settings(
              "(local |session )?(time zone|(timezone|intervalstyle|extra_float_digits|enable_\\w+|jit|random_page_cost) (=|to)) "
                  + Preamble.VALUE
                  + "|(local |session )?lock_timeout (=|to) ('?([1-9]\\d{0,2}|[1-4]\\d{3})(ms)?'?|'[1-5]s')",
              "Those that can are the time zone, IntervalStyle, extra_float_digits, jit, random_page_cost, the planner's enable_* switches, and a lower statement_timeout or lock_timeout (at most 5 s)."
                  + " A role, or a setting such as app.tenant, is for the operator to choose: with ALTER ROLE … SET, or with one profile for each role. In place of search_path, write schema.table.")
          .bodyEffect(
              "changes data", "insert update delete merge+into truncate refresh+materialized")
          .bodyEffect(
              "changes the schema",
              "create alter drop grant revoke reassign+owned import+foreign comment+on security+label")
          .bodyEffect("runs dynamic SQL", "execute do prepare deallocate")
          .bodyEffect(
              "changes the session", "set reset discard load+' listen unlisten commit rollback")
          .bodyEffect(
              "acts outside the transaction",
              "copy lock notify analyze analyse vacuum cluster reindex checkpoint")
          .undoneSettings("^function set_config |\\((RE)?SET\\)$")
          .declareSections()
          .bodyRule(PostgresSyntax::checkInto)
          .tableReaders("table_to_xml table_to_xml_and_xmlschema")
          .foldsToLowerCase()
          .denyFunctions("changes a sequence", "nextval setval")
          .denyFunctions("changes a setting", "set_config pg_reload_conf")
          .denyFunctions("takes or frees a lock", "pg_advisory_* pg_try_advisory_*")
          .denyFunctions(
              "reaches the server's files",
              "pg_read_file pg_read_binary_file pg_ls_dir pg_stat_file pg_file_write pg_file_unlink pg_file_rename lo_import lo_export")
          .denyFunctions(
              "runs SQL that cannot be checked",
              """
          dblink* query_to_xml* cursor_to_xml* ts_stat crosstab* connectby xpath_table
          schema_to_xml schema_to_xml_and_xmlschema database_to_xml database_to_xml_and_xmlschema""")
          .denyFunctions(
              "changes the server's state",
              """
          pg_terminate_backend pg_cancel_backend pg_stat_reset* pg_stat_statements_reset pg_create_* pg_drop_replication_slot
          pg_switch_wal pg_promote pg_notify pg_logical_emit_message heap_force_* lo_create lo_creat lo_unlink lo_put lo_from_bytea""")
          .reserved(
              """
          all analyse analyze and any array as asc asymmetric authorization binary both case cast check collate collation column
          concurrently constraint create cross current_catalog current_date current_role current_schema current_time
          current_timestamp current_user default deferrable delete desc distinct do else end except false fetch for foreign freeze from full
          grant group having ilike in initially inner insert intersect into is isnull join lateral leading left like limit localtime
          localtimestamp natural not notnull null offset on only or order outer overlaps placing primary references returning right
          select session_user similar some symmetric system_user table tablesample then to trailing true union unique update user using
          variadic verbose when where window with""");

  private PostgresSyntax() {}

  /** INTO names variables only inside a block of PL/pgSQL. */
  private static void checkInto(List<Token> tokens) {
    for (int i = 0; i < tokens.size(); i++) {
      if (tokens.get(i).is("begin") && !Token.at(tokens, i + 1).is("atomic")) {
        return;
      }
      if (tokens.get(i).is("into")
          && !Token.at(tokens, i - 1).is(".")
          && !Token.at(tokens, i - 1).is("as")) {
        throw ToolException.refused("SELECT INTO makes a table");
      }
    }
  }

  /** A string literal that reads the same whatever {@code standard_conforming_strings} is. */
  static String literal(String text) {
    return "E'" + text.replace("\\", "\\\\").replace("'", "''") + "'";
  }
}
