package mcpdb.engine.sqlserver;

import java.text.Normalizer;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.text.Texts;
import mcpdb.validation.sql.SqlSyntax;
import mcpdb.validation.sql.Token;

/** The rules of layer one that depend on where a word stands or how it is spelt. */
final class SqlServerRules {
  static final Set<String> SET_OPERATORS = Set.of("union", "except", "intersect");

  private static final Set<String> REMOTE_SOURCES =
      Set.of("openquery", "openrowset", "opendatasource");
  private static final Set<String> LOCK_HINTS = SqlSyntax.wordSet(SqlServerSyntax.LOCK_HINTS);
  private static final Set<String> KEYWORDS =
      SqlSyntax.wordSet(
          SqlServerSyntax.STATEMENTS
              + " "
              + SqlServerSyntax.LOCK_HINTS
              + " merge use fetch next call conversation openquery openrowset opendatasource");
  private static final Pattern MONEY = Pattern.compile("\\$\\d*");
  private static final Pattern PSEUDO_COLUMN =
      Pattern.compile("\\$(identity|rowguid|partition|(node|edge|from|to)_id)");
  private static final Pattern IGNORABLE = Pattern.compile("[\\p{M}\\p{C}]");
  private static final Pattern SYSTEM_FUNCTION = Pattern.compile("(fn|dm|xp|ai)_\\w+");

  private SqlServerRules() {}

  static void check(List<Token> tokens) {

    boolean selected = tokens.get(0).is("(");
    for (int i = 0; i < tokens.size(); i++) {
      Token token = tokens.get(i);
      Token before = Token.at(tokens, i - 1);
      Token after = Token.at(tokens, i + 1);

      if (token.is("select") && token.depth() == 0) {
        if (selected && !before.isAny(SET_OPERATORS) && !before.is("all")) {
          throw secondSelect();
        }
        selected = true;
      }
      if ((token.is("merge") && !after.is("join") && !after.is("union"))
          || (token.is("use") && !(token.depth() > 0 && (after.is("hint") || after.is("plan"))))
          || (token.is("fetch") && !before.is("rows") && !before.is("row"))) {
        throw refusal(token, SqlServerSyntax.NOT_A_READ);
      }
      if (token.type() == Token.Type.QUOTED
          && token.depth() > 0
          && (before.is("(") || before.is(","))
          && LOCK_HINTS.contains(plain(token.text()))) {
        throw refusal(token, SqlServerSyntax.LOCKS);
      }
      if (token.type() == Token.Type.WORD && token.text().startsWith("$")) {
        checkMoney(token, after, Token.at(tokens, i + 2));
      } else if (token.isName()) {
        checkSpelling(token, after);
      }
    }
  }

  static void checkBody(List<Token> tokens) {
    tokens.stream()
        .filter(token -> token.isAny(REMOTE_SOURCES))
        .findFirst()
        .ifPresent(
            token -> {
              throw refusal(token, "runs SQL that cannot be checked");
            });
  }

  static ToolException secondSelect() {
    return ToolException.refused(
        "a second SELECT follows the first with nothing between them. Put ; or UNION ALL there.");
  }

  /** The engine ends an amount at its last digit, so it reads {@code $1delete} as two tokens. */
  private static void checkMoney(Token token, Token second, Token third) {
    boolean runsOn =
        second.is(".") && third.type() == Token.Type.WORD && third.start() == second.end();
    if (MONEY.matcher(token.text()).matches()
        ? runsOn
        : !PSEUDO_COLUMN.matcher(token.text()).matches()) {
      throw ToolException.refused(
          "an amount of money at character "
              + (token.start() + 1)
              + " runs into a word. Put a space between them, or put the name in [brackets].");
    }
  }

  /**
   * A collation can take wide letters, accents and trailing spaces for the plain name, which the
   * word lists would miss.
   */
  private static void checkSpelling(Token token, Token after) {
    if (token.text().chars().allMatch(c -> c > ' ' && c <= '~')) {
      return;
    }
    String plain = plain(token.text());
    if ((token.type() == Token.Type.WORD
            && (KEYWORDS.contains(plain) || Character.isDigit(token.text().charAt(0))))
        || (after.is("(") && SYSTEM_FUNCTION.matcher(plain).matches())) {
      throw ToolException.refused(
          "the name at character "
              + (token.start() + 1)
              + " could be read as "
              + Texts.brief(plain, 60)
              + ". Write it in plain letters; if it is a column, put it in [brackets].");
    }
  }

  private static String plain(String name) {
    return IGNORABLE
        .matcher(Normalizer.normalize(name, Normalizer.Form.NFKD))
        .replaceAll("")
        .strip()
        .toUpperCase(Locale.ROOT)
        .toLowerCase(Locale.ROOT);
  }

  private static ToolException refusal(Token token, String reason) {
    return ToolException.refused(token.text().toUpperCase(Locale.ROOT) + " " + reason);
  }
}
