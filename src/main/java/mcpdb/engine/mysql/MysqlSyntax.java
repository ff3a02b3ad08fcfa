package mcpdb.engine.mysql;

import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import mcpdb.domain.error.ToolException;
import mcpdb.validation.sql.Lexical;
import mcpdb.validation.sql.Preamble;
import mcpdb.validation.sql.SqlSyntax;
import mcpdb.validation.sql.Token;

/**
 * The data for layer one, for MySQL and MariaDB together: it judges a text before any connection
 * shows which of them will read it.
 */
public final class MysqlSyntax {
  /** Reserved on both servers, and often before a parenthesis. */
  static final String KEYWORDS =
      """
      between bigint binary by char character cross decimal div double except exists float force group if ignore index inner insert int integer
      intersect interval is join key left like limit match mod numeric order outer over partition regexp repeat replace right rlike smallint
      straight_join tinyint use values varbinary varchar with xor convert default return while elseif""";

  /**
   * Common functions that both servers have. {@link MysqlDefinitions} asks the server about any
   * other.
   */
  static final String BUILT_INS =
      """
      abs acos adddate addtime ascii asin atan atan2 avg benchmark bin bit_and bit_count bit_length bit_or bit_xor cast ceil ceiling char_length
      character_length charset coalesce collation concat concat_ws connection_id conv convert_tz cos cot count crc32 cume_dist curdate current_date
      current_time current_timestamp current_user curtime database date date_add date_format date_sub datediff day dayname dayofmonth dayofweek
      dayofyear degrees dense_rank elt exp extract field find_in_set first_value floor format from_base64 from_days from_unixtime greatest
      group_concat hex hour ifnull inet_aton inet_ntoa instr isnull json_array json_arrayagg json_contains json_contains_path json_depth
      json_extract json_keys json_length json_object json_objectagg json_quote json_search json_set json_type json_unquote json_valid lag last_day
      last_value lcase lead least length ln locate log log10 log2 lower lpad ltrim makedate maketime max microsecond mid min minute month
      monthname now nth_value ntile nullif octet_length ord percent_rank period_add period_diff pi position pow power quarter quote radians rand
      rank regexp_instr regexp_replace regexp_substr reverse round row_number rpad rtrim schema sec_to_time second sha2 sign sin sleep
      soundex space sqrt st_astext st_distance st_geomfromtext st_x st_y std stddev stddev_pop stddev_samp str_to_date strcmp subdate substr substring
      substring_index subtime sum sysdate tan time time_format time_to_sec timediff timestamp timestampadd timestampdiff to_base64 to_days
      to_seconds trim truncate ucase unhex unix_timestamp upper user utc_date utc_time utc_timestamp uuid var_pop var_samp variance version
      week weekday weekofyear year yearweek""";

  /** Those of the two lists that can name a stored or loadable function before MySQL 8.0.31. */
  static final String RECENT_WORDS =
      """
      cume_dist dense_rank first_value json_arrayagg json_objectagg lag last_value lead nth_value ntile percent_rank rank regexp_instr
      regexp_replace regexp_substr row_number except intersect over""";

  private static final Pattern LIFTING_HINT =
      Pattern.compile("(?i)max_execution_time|set_var|resource_group");

  /** Settings that change only how one call's values are computed. */
  static final String HARMLESS_SETTINGS =
      "time_zone|group_concat_max_len|lc_time_names|div_precision_increment|default_week_format";

  /** A time limit is held against the operator's where the statement runs. */
  private static final Pattern HARMLESS_HINT =
      Pattern.compile(
          "(?i)max_execution_time\\s*+\\(\\s*+\\d{1,9}\\s*+\\)|set_var\\s*+\\(\\s*+(?:max_execution_time\\s*+=\\s*+\\d{1,9}|(?:"
              + HARMLESS_SETTINGS
              + "|optimizer_switch)\\s*+=\\s*+(?:\\w++|'[\\w+:/=,-]*+'))\\s*+\\)");

  private static final String ASSIGNMENT =
      "(?:(?:session |local |@@session \\. |@@)?(?:"
          + HARMLESS_SETTINGS
          + ")|@\\w+) (?:: )?= "
          + Preamble.VALUE;

  public static final SqlSyntax SYNTAX =
      new SqlSyntax(
              Lexical.BACKSLASH_ESCAPES,
              Lexical.BACKTICK_NAMES,
              Lexical.DOUBLE_QUOTED_STRINGS,
              Lexical.HASH_COMMENTS,
              Lexical.DASH_COMMENTS_NEED_SPACE,
              Lexical.EXECUTABLE_COMMENTS,
              Lexical.AT_VARIABLES,
              Lexical.DIGIT_NAMES,
              Lexical.NAME_AFTER_DOT,
              Lexical.ANY_CHARACTER_IN_NAMES)
          .quotes('`', '`')
          .withoutRowSecurity()
          .firstWords("values table show checksum")
          .timeLimit("max_execution_time", 1)
          .timeLimit("max_statement_time", 1000)
          .settings(
              "names '?utf8mb4'?|" + ASSIGNMENT + "(?: , " + ASSIGNMENT + "){0,50}",
              "Those that can give a plain value to an @variable, to "
                  + HARMLESS_SETTINGS.replace("|", ", ")
                  + ", or to a lower max_execution_time, and end with a semicolon. Name a computed value in a WITH clause.")
          .bodyEffect("changes data", "insert update delete replace truncate load")
          .bodyEffect(
              "changes the schema",
              "create alter drop rename grant revoke analyze optimize repair install uninstall import+table")
          .bodyEffect("runs dynamic SQL", "prepare execute deallocate")
          .separateProcedures()
          .bodyEffect(
              "acts on the server",
              """
              kill flush reset purge change shutdown restart clone lock unlock xa commit rollback backup binlog cache+index check+table check+tables check+view
              start+transaction start+slave start+replica start+all start+group_replication stop+slave stop+replica stop+all stop+group_replication""")
          .bodyRule(MysqlBodies::check)
          .explain("explain describe desc analyze", "analyze extended partitions")
          .explainDescribes()
          .refuse("locks rows against other sessions. Leave the clause out.", "lock in share mode")
          .refuse("changes a sequence. To see where it stands, SELECT from it.", "next value for")
          .refuse(
              "would show what an earlier statement left. Each reply's status line has its own warnings.",
              "show warnings",
              "show errors")
          .refuse("is a placeholder. Write a value in its place.", "?")
          .denyFunctions("changes a sequence", "nextval setval")
          .denyFunctions("takes or frees a lock", "get_lock release_lock release_all_locks")
          .denyFunctions("reaches the server's files", "load_file")
          .rule(MysqlSyntax::checkAnalyze)
          .rule(MysqlSyntax::checkTokens)
          .rule(MysqlSyntax::checkInsertId)
          .bodyRule(MysqlSyntax::checkInsertId)
          .keywords(KEYWORDS)
          .builtIns(BUILT_INS)
          .recentWords(RECENT_WORDS)
          .reserved(
              """
              accessible add all alter analyze and array as asc asensitive before between bigint
              binary blob both by call cascade case change char character check collate column
              condition constraint continue convert create cross cume_dist current_date
              current_role current_time current_timestamp current_user cursor database databases
              day_hour day_microsecond day_minute day_second dec decimal declare default delayed
              delete delete_domain_id dense_rank desc describe deterministic distinct distinctrow
              div do_domain_ids double drop dual each else elseif empty enclosed escaped except
              exists exit explain false fetch first_value float float4 float8 for force foreign
              from fulltext function generated get grant group grouping groups having high_priority
              hour_microsecond hour_minute hour_second if ignore ignore_domain_ids in index infile
              inner inout insensitive insert int int1 int2 int3 int4 int8 integer intersect
              interval into io_after_gtids io_before_gtids is iterate join json_table key keys kill
              lag last_value lateral lead leading leave left library like limit linear lines load
              localtime localtimestamp lock long longblob longtext loop low_priority manual
              master_demote_to_replica master_demote_to_slave master_ssl_verify_server_cert match
              maxvalue mediumblob mediumint mediumtext member middleint minute_microsecond
              minute_second mod modifies natural no_write_to_binlog not nth_value ntile null
              numeric of offset on optimize optimizer_costs option optionally or order out outer
              outfile over page_checksum parallel parse_vcol_expr partition percent_rank portion
              precision primary procedure purge qualify range rank read read_write reads real
              recursive ref_system_id references regexp release rename repeat replace require
              resignal restrict return returning revoke right rlike row row_number rows schema
              schemas second_microsecond select sensitive separator set show signal smallint
              spatial specific sql sql_big_result sql_calc_found_rows sql_small_result sqlexception
              sqlstate sqlwarning ssl starting stats_auto_recalc stats_persistent
              stats_sample_pages stored straight_join system table tablesample terminated then
              tinyblob tinyint tinytext to trailing trigger true undo union unique unlock unsigned
              update usage use using utc_date utc_time utc_timestamp values varbinary varchar
              varcharacter varying vector virtual when where while window with write xor year_month
              zerofill""");

  private MysqlSyntax() {}

  /** MariaDB's ANALYZE SELECT is a read; ANALYZE TABLE rewrites statistics. */
  private static void checkAnalyze(List<Token> tokens) {
    if (tokens.get(0).is("analyze")
        && !Token.at(tokens, Token.at(tokens, 2).is("=") ? 4 : 1)
            .isAny(Set.of("select", "with", "values", "("))) {
      throw ToolException.refused(
          "ANALYZE TABLE rewrites the table's statistics. To read them, use SHOW INDEX or SHOW TABLE STATUS.");
    }
  }

  /** The server does not report this change of the session, as it does others. */
  private static void checkInsertId(List<Token> tokens) {
    List<Token> code = tokens.stream().filter(token -> token.type() != Token.Type.HINT).toList();
    for (int i = 0; i < code.size(); i++) {
      if (code.get(i).text().equalsIgnoreCase("last_insert_id")
          && Token.at(code, i + 1).is("(")
          && !Token.at(code, i + 2).is(")")) {
        throw ToolException.refused(
            "LAST_INSERT_ID with an argument sets a value that would outlive the call. Select the argument itself.");
      }
    }
  }

  private static void checkTokens(List<Token> tokens) {
    for (int i = 0; i < tokens.size(); i++) {
      Token token = tokens.get(i);
      Token next = Token.at(tokens, i + 1);
      if (token.is(":") && next.is("=")) {
        throw ToolException.refused(
            ":= sets a variable, which would outlive the call. Use a window function or a WITH clause.");
      }
      // To the server 0X1F and 1_000 are names, and could be a function's.
      if (token.type() == Token.Type.NUMBER && next.is("(")) {
        throw ToolException.refused(
            "a number before a parenthesis keeps the statement from being checked. Put an operator between them, or quote the name.");
      }
      if (token.type() == Token.Type.HINT) {
        Matcher hint = LIFTING_HINT.matcher(HARMLESS_HINT.matcher(token.text()).replaceAll(" "));
        if (hint.find()) {
          throw ToolException.refused(
              "the hint "
                  + hint.group().toUpperCase(Locale.ROOT)
                  + " overrides the limits of this session. Leave it out; hints on joins and indexes pass, as do a lower time limit and SET_VAR of "
                  + HARMLESS_SETTINGS.replace("|", ", ")
                  + ".");
        }
      }
    }
  }
}
