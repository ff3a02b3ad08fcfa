package mcpdb.engine.clickhouse;

import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import mcpdb.domain.error.ToolException;
import mcpdb.validation.sql.AllowedFunctions;
import mcpdb.validation.sql.Lexical;
import mcpdb.validation.sql.Preamble;
import mcpdb.validation.sql.SqlSyntax;
import mcpdb.validation.sql.Token;

/** ClickHouse's data for layer one. */
public final class ClickhouseSyntax {
  /** Words that end or continue a clause, so that they cannot serve as a bare name. */
  private static final String RESERVED =
      """
      all and anti any array as asc asof between by case cross delete desc distinct else end except false final for format from full global group
      having ilike in inf inner insert intersect interval into is join left like limit nan not null offset on only or order outer paste prewhere
      qualify right sample select semi settings then top true union update using when where window with""";

  static final Set<String> KEYWORDS = Set.copyOf(SqlSyntax.words(RESERVED));

  /**
   * ClickHouse ends these at the {@code $}, or reads on into a sign, where the lexer sees one name.
   */
  private static final Pattern UNCLEAR_NAME =
      Pattern.compile("\\d.*\\$.*|\\d[\\d_]*e|0x[\\da-f_]+p");

  /** The functions that take a function's bare name in place of a lambda. */
  private static final Pattern HIGHER_ORDER =
      Pattern.compile(
          "(array|map)(map|apply|filter|exists|all|count|sum|avg|min|max|product|compact|difference|fold|cumsum.*|first.*|last.*|.*(sort|fill|split|topk|bottomk))");

  public static final SqlSyntax SYNTAX = allowing(Set.of());

  private ClickhouseSyntax() {}

  /** {@code allowed} holds the lower-case names that the operator vouches for. */
  static SqlSyntax allowing(Set<String> allowed) {
    AllowedFunctions vouched = new AllowedFunctions(allowed);
    return new SqlSyntax(
            Lexical.BACKSLASH_ESCAPES,
            Lexical.BACKSLASH_ESCAPES_IN_NAMES,
            Lexical.BACKTICK_NAMES,
            Lexical.DOLLAR_QUOTES,
            Lexical.NESTED_COMMENTS,
            Lexical.HASH_COMMENTS,
            Lexical.SLASH_COMMENTS,
            Lexical.DIGIT_NAMES)
        .firstWords("from show exists describe desc")
        .explain("explain", "ast syntax query tree plan pipeline estimate")
        .quotes('`', '`')
        .reserved(RESERVED)
        .refuse("runs a second statement. Separate reads with a semicolon.", "parallel with")
        .denyFunctions(
            "reaches the server's files",
            "file filecluster filesystem sqlite catboostevaluate modelevaluate")
        .denyFunctions(
            "reaches another server",
            """
            url urlcluster remote remotesecure cluster clusterallreplicas s3 s3cluster gcs oss cosn azureblobstorage* hdfs* iceberg icebergs3* icebergazure* iceberghdfs* iceberglocal* icebergcluster deltalake* hudi*
            paimon* hive mysql postgresql mongodb redis jdbc odbc ytsaurus arrowflight hascolumnintable
            aigenerate aiclassify aiextract aitranslate aiembed""")
        .denyFunctions("runs code that cannot be checked", "executable eval chdb")
        .denyFunctions("changes a counter", "generateserialid")
        .bareCalls(ClickhouseSyntax::isBareCall)
        .rule(ClickhouseSyntax::checkNames)
        .rule(SettingsClause::check)
        .rule(tokens -> TableFunctions.check(tokens, vouched))
        .tablesAfterIn()
        .settings(
            "\\w+ = " + Preamble.VALUE + "( , \\w+ = " + Preamble.VALUE + "){0,50}",
            "Write SET name = value, with a setting that tunes a read. Name values in a WITH clause.")
        .bodyRule(tokens -> TableFunctions.check(tokens, vouched))
        // A view's own settings are its owner's choice, but a function's would reach into the
        // caller's statement.
        .bodyRule(
            tokens -> {
              if (Token.at(tokens, 0).is("create")) {
                SettingsClause.check(tokens);
              }
            });
  }

  /** {@code * APPLY f}, {@code * APPLY (f)} and {@code arrayMap(f, …)}. */
  private static boolean isBareCall(List<Token> tokens, int index) {
    Token before = Token.at(tokens, index - 1);
    Token after = Token.at(tokens, index + 1);
    Token owner = Token.at(tokens, index - 2);
    if (after.is("-")) {
      return false;
    }
    return before.is("apply")
        || (before.is("(")
            && (owner.is("apply")
                || (after.is(",")
                    && HIGHER_ORDER.matcher(owner.text().toLowerCase(Locale.ROOT)).matches())));
  }

  private static void checkNames(List<Token> tokens) {
    for (Token token : tokens) {
      if (token.type() == Token.Type.WORD
          && Character.isDigit(token.text().charAt(0))
          && UNCLEAR_NAME.matcher(token.text()).matches()) {
        throw ToolException.refused(
            "the word at character "
                + (token.start() + 1)
                + " could be a number or a name. Put it in backticks.");
      }
    }
  }
}
