package mcpdb.engine.clickhouse;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.text.Texts;
import mcpdb.validation.sql.SqlSyntax;
import mcpdb.validation.sql.Token;

/**
 * One assignment of a {@code SETTINGS} clause.
 *
 * @param value a literal as the server takes it in a URL; empty if it is anything else
 * @param nested whether the clause belongs to a subquery
 */
record SettingsClause(String name, String value, boolean nested) {
  static final String TIME_LIMIT = "max_execution_time";

  /**
   * The limits that a statement may lower. Each is read from the account, in account_settings.sql.
   */
  private static final Set<String> LIMITS =
      Set.of(TIME_LIMIT, "max_memory_usage", "max_rows_to_read", "max_bytes_to_read");

  private static final int MOST_THREADS = 16;

  /**
   * Those that choose a plan or what a query means. None lifts a limit, or changes how a statement
   * or its result is read.
   */
  private static final Pattern HARMLESS =
      Pattern.compile(
          "(optimize_|query_plan_|use_skip_indexes|convert_query_|enable_optimize_|compile_)\\w*|"
              + String.join(
                  "|",
                  SqlSyntax.words(
                      """
      final apply_mutations_on_fly do_not_merge_across_partitions_select_final select_sequential_consistency max_block_size
      join_use_nulls join_algorithm join_default_strictness any_join_distinct_right_table_keys joined_subquery_requires_alias
      group_by_use_nulls aggregate_functions_null_for_empty empty_result_for_aggregation_by_empty_set totals_mode count_distinct_implementation
      union_default_mode except_default_mode intersect_default_mode transform_null_in cast_keep_nullable short_circuit_function_evaluation
      prefer_column_name_to_alias enable_positional_arguments enable_analyzer allow_experimental_analyzer enable_global_with_statement
      allow_experimental_correlated_subqueries asterisk_include_alias_columns asterisk_include_materialized_columns describe_include_subcolumns
      enable_extended_results_for_datetime_functions session_timezone date_time_input_format date_time_output_format
      output_format_decimal_trailing_zeros decimal_check_overflow distributed_product_mode prefer_global_in_and_join
      max_bytes_before_external_group_by max_bytes_before_external_sort use_query_condition_cache use_uncompressed_cache
      ignore_data_skipping_indices preferred_optimize_projection_name log_comment skip_unavailable_shards
      allow_suspicious_types_in_group_by allow_suspicious_types_in_order_by""")));

  /** After these, {@code settings} names a table or column, or is part of a SHOW. */
  private static final Set<String> BEFORE_NAME =
      SqlSyntax.wordSet(". , select distinct from join table show changed create describe desc");

  static List<SettingsClause> in(List<Token> tokens) {
    List<SettingsClause> found = new ArrayList<>();

    for (int i = 0; i < tokens.size(); i++) {

      if (startsAt(tokens, i)) {
        read(tokens, i + 1, tokens.get(i).depth() > 0, found);
      }
    }
    return found;
  }

  /** The assignments of a SET statement. */
  static List<SettingsClause> ofSet(String sql) {
    List<SettingsClause> found = new ArrayList<>();
    read(ClickhouseSyntax.SYNTAX.tokens(sql), 1, false, found);
    return found;
  }

  static boolean startsAt(List<Token> tokens, int index) {
    Token name = Token.at(tokens, index + 1);
    return tokens.get(index).is("settings")
        && name.isName()
        && (Token.at(tokens, index + 2).is("=")
            || !(Token.at(tokens, index - 1).isAny(BEFORE_NAME)
                || (name.isAny(ClickhouseSyntax.KEYWORDS) && !name.is("final"))));
  }

  private static void read(
      List<Token> tokens, int start, boolean nested, List<SettingsClause> into) {
    int at = start;
    do {
      String name = Token.at(tokens, at++).text();
      // A name alone turns the setting on.
      String value = "1";
      if (Token.at(tokens, at).is("=")) {
        Token literal = Token.at(tokens, at + 1);
        at += 2;
        value =
            literal.type() == Token.Type.SYMBOL || literal.text().contains("\\")
                ? ""
                : literal.text();
      }
      Token after = Token.at(tokens, at);
      boolean ends =
          at >= tokens.size() || after.is(",") || after.is(")") || after.type() == Token.Type.WORD;
      into.add(new SettingsClause(name, ends ? value : "", nested));
    } while (Token.at(tokens, at++).is(","));
  }

  boolean isHarmless() {
    return name.equals("max_threads")
        ? value.matches("[1-9]\\d?") && Integer.parseInt(value) <= MOST_THREADS
        : !value.isEmpty() && HARMLESS.matcher(name).matches();
  }

  /** Whether it lowers the limit is known only beside the call's and the account's own. */
  boolean isLimit() {
    return LIMITS.contains(name) && !nested && value.matches("[1-9]\\d{0,14}");
  }

  static void check(List<Token> tokens) {
    in(tokens).stream()
        .filter(setting -> !setting.isLimit())
        .forEach(SettingsClause::requireHarmless);
  }

  void requireHarmless() {
    if (!isHarmless()) {
      throw ToolException.refused(
          "SETTINGS "
              + Texts.shorten(name, 60)
              + " could lift a limit or change how the statement is read. Leave it out. Settings that tune a read pass with a plain value,"
              + " such as final, join_use_nulls, join_algorithm, a lower max_execution_time or max_memory_usage, optimize_* and max_threads from 1 to "
              + MOST_THREADS
              + ".");
    }
  }
}
