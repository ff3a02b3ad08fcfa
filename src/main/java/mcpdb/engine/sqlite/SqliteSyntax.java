package mcpdb.engine.sqlite;

import java.util.List;
import java.util.Set;
import mcpdb.domain.error.ToolException;
import mcpdb.validation.sql.Lexical;
import mcpdb.validation.sql.SqlSyntax;
import mcpdb.validation.sql.Token;

/** SQLite's data for layer one. */
public final class SqliteSyntax {
  /**
   * Pragmas whose argument names a table or index, or counts errors; with any other, an argument
   * sets a value.
   */
  private static final Set<String> TAKE_A_NAME =
      Set.copyOf(
          SqlSyntax.words(
              "table_info table_xinfo table_list index_list index_info index_xinfo foreign_key_list foreign_key_check integrity_check quick_check"));

  private static final Set<String> REPORT =
      Set.copyOf(
          SqlSyntax.words(
              """
      application_id auto_vacuum automatic_index busy_timeout cache_size collation_list compile_options data_version database_list
      encoding foreign_keys freelist_count function_list journal_mode journal_size_limit locking_mode max_page_count mmap_size module_list
      page_count page_size pragma_list query_only recursive_triggers schema_version secure_delete synchronous temp_store trusted_schema
      user_version wal_autocheckpoint"""));

  public static final SqlSyntax SYNTAX =
      new SqlSyntax(
              Lexical.BACKTICK_NAMES,
              Lexical.BRACKET_NAMES,
              Lexical.PARAMETERS,
              Lexical.ANY_CHARACTER_IN_NAMES)
          .firstWords("values pragma")
          .explain("explain", "query plan")
          .tablesAfterIn()
          .rule(SqliteSyntax::checkPragma)
          .denyFunctions(
              "loads code or reaches files",
              "load_extension fts3_tokenizer readfile writefile edit")
          .denyFunctions("changes the database", "pragma_optimize")
          .reserved(
              """
          add all alter and as autoincrement between case cast check collate commit constraint create cross current_date current_time
          current_timestamp default deferrable delete distinct drop else escape except exists foreign from full group having if in index indexed inner
          insert intersect into is isnull join left limit natural not nothing notnull null on or order outer primary raise references
          returning right select set table then to transaction union unique update using values when where with""");

  private SqliteSyntax() {}

  private static void checkPragma(List<Token> tokens) {
    int start = !tokens.get(0).is("explain") ? 0 : Token.at(tokens, 1).is("query") ? 3 : 1;
    if (!Token.at(tokens, start).is("pragma")) {
      return;
    }
    int name = Token.at(tokens, start + 2).is(".") ? start + 3 : start + 1;
    if (!Token.at(tokens, name).isAny(TAKE_A_NAME)
        && !(Token.at(tokens, name).isAny(REPORT) && tokens.size() == name + 1)) {
      throw ToolException.refused(
          "this PRAGMA may change a setting or the file. Those that only report, such as table_info(t) or a bare user_version, are allowed.");
    }
  }
}
