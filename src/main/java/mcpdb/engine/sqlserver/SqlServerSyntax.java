package mcpdb.engine.sqlserver;

import mcpdb.validation.sql.Lexical;
import mcpdb.validation.sql.Preamble;
import mcpdb.validation.sql.SqlSyntax;

/**
 * SQL Server's data for layer one. Statements need no separator, so a word that can start one is
 * refused wherever it stands.
 */
public final class SqlServerSyntax {
  static final String STATEMENTS =
      """
      add alter backup begin break bulk checkpoint close commit continue create dbcc deallocate declare delete deny drop exec execute goto grant
      if insert into kill open print raiserror readtext reconfigure restore return revert revoke rollback save set setuser shutdown trigger truncate
      update updatetext waitfor while writetext""";
  static final String LOCK_HINTS =
      "holdlock repeatableread serializable tablock tablockx updlock xlock";
  static final String NOT_A_READ =
      "belongs to a statement that is not a read, and SQL Server would run it even without a semicolon. Send only SELECT; if it is a name, put it in [brackets].";
  static final String LOCKS = "locks data against other sessions. Leave the hint out.";

  public static final SqlSyntax SYNTAX =
      new SqlSyntax(
              Lexical.BRACKET_NAMES,
              Lexical.DOUBLED_BRACKET,
              Lexical.NESTED_COMMENTS,
              Lexical.AT_VARIABLES)
          .quotes('[', ']')
          .refuse(NOT_A_READ, SqlSyntax.words(STATEMENTS).toArray(String[]::new))
          .refuse(
              NOT_A_READ,
              "end conversation",
              "get conversation",
              "move conversation",
              "send on conversation",
              "receive top",
              "{ call",
              "{ ?")
          .refuse(LOCKS, SqlSyntax.words(LOCK_HINTS).toArray(String[]::new))
          .refuse(
              "advances a sequence, which no rollback undoes. Read current_value in sys.sequences.",
              "next value for")
          .refuse(
              "reaches files or another server, where nothing can be checked. Add that server as a connection.",
              "openquery",
              "openrowset",
              "opendatasource")
          .rule(SqlServerRules::check)
          .variables()
          .settings(
              "(nocount|xact_abort) (on|off)|(ansi_nulls|ansi_warnings|arithabort|quoted_identifier) on|(datefirst|dateformat|language) "
                  + Preamble.VALUE
                  + "|lock_timeout [1-4]?\\d{1,3}|transaction isolation level read (un)?committed",
              "Those that can declare or set a scalar variable, or set NOCOUNT, DATEFIRST, DATEFORMAT, LANGUAGE, a lower LOCK_TIMEOUT or READ UNCOMMITTED. In place of a table variable use WITH, and in place of ROWCOUNT, max_rows.")
          // The engine itself lets no function change a table.
          .bodyEffect("runs a procedure or dynamic SQL", "exec execute")
          .bodyRule(SqlServerRules::checkBody)
          .denyFunctions(
              "reaches the server's files",
              """
              fn_get_audit_file* fn_trace_gettable fn_xe_file_target_read_file fn_xe_telemetry_blob_target_read_file fn_msxe_read_event_stream
              fn_dump_dblog* fn_full_dblog dm_os_enumerate_filesystem dm_os_file_exists""")
          .denyFunctions("can show or test a password's hash", "loginproperty pwdcompare")
          .denyFunctions("runs code outside the database", "xp_*")
          .denyFunctions("sends data to another service", "ai_generate_embeddings")
          .reserved(
              STATEMENTS
                  + " "
                  + """
              all and any as asc authorization between browse by cascade case check clustered coalesce collate column compute constraint contains
              containstable convert cross current current_date current_time current_timestamp current_user cursor database default desc disk distinct
              distributed double dump else end errlvl escape except exists exit external fetch file fillfactor for foreign freetext freetexttable from
              full function group having identity identity_insert identitycol in index inner intersect is join key left like lineno load merge national
              nocheck nonclustered not null nullif of off offsets on opendatasource openquery openrowset openxml option or order outer over percent
              pivot plan precision primary proc procedure public read references replication restrict right rowcount rowguidcol rule schema
              securityaudit select semantickeyphrasetable semanticsimilaritydetailstable semanticsimilaritytable session_user some statistics
              system_user table tablesample textsize then to top tran transaction try_convert tsequal union unique unpivot use user values varying
              view when where with""")
          .reserved(LOCK_HINTS);

  private SqlServerSyntax() {}
}
