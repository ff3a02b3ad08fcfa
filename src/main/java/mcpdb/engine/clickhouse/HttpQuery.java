package mcpdb.engine.clickhouse;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import mcpdb.domain.text.BoundValues;
import mcpdb.engine.sql.Read;
import mcpdb.validation.sql.SqlStatement;
import mcpdb.validation.sql.SqlSyntax;
import mcpdb.validation.sql.Token;

/**
 * A read as it is sent.
 *
 * @param parameters the values of the statement's placeholders
 * @param settings those of its SETTINGS clauses
 * @param totals whether the outermost query has WITH TOTALS
 * @param notes for the status line
 */
record HttpQuery(
    String sql,
    Map<String, String> parameters,
    List<SettingsClause> settings,
    boolean totals,
    List<String> notes) {
  private static final Pattern MAY_HAVE_CLAUSE =
      Pattern.compile("(?i)\\b(format|settings|totals)\\b");
  private static final Pattern FORMATS =
      Pattern.compile(
          "(json|csv|tsv|tabseparated|pretty|rowbinary|customseparated|arrow|avro|protobuf|template)\\w*|vertical|values|markdown|null|tskv|xml|native|parquet|orc|raw|lineasstring|sqlinsert");
  private static final Set<String> BEFORE_COLUMN =
      Set.copyOf(SqlSyntax.words(". , select distinct from join"));

  /**
   * With one of these, a LIMIT at the end would be a second one, or hold for the last branch alone.
   */
  private static final Set<String> LIMITED =
      Set.of("limit", "offset", "fetch", "top", "union", "intersect", "except");

  /** A statement that ends in one of these would have its syntax error placed in our LIMIT. */
  private static final Set<String> UNFINISHED =
      Set.copyOf(SqlSyntax.words("from join on where and or not in by having as , . = < >"));

  static HttpQuery of(Read read) {
    String sql = read.sql();
    if (!read.binds().isEmpty()) {
      return bound(sql, read.binds());
    }
    if (!MAY_HAVE_CLAUSE.matcher(sql).find()) {
      return new HttpQuery(sql, Map.of(), List.of(), false, List.of());
    }
    List<Token> tokens = ClickhouseSyntax.SYNTAX.tokens(sql);
    List<String> notes = new ArrayList<>();
    boolean totals = false;

    for (int i = 0; i < tokens.size(); i++) {
      Token token = tokens.get(i);
      Token next = Token.at(tokens, i + 1);

      if (token.is("with") && next.is("totals") && !Token.at(tokens, i + 2).is("as")) {
        totals |= token.depth() == 0;
        if (token.depth() > 0) {
          notes.add("a subquery has WITH TOTALS, so the last row may hold its totals");
        }
      }
      if (isFormatClause(tokens, i)) {
        notes.add("FORMAT " + sql.substring(next.start(), next.end()) + " was left out");
        sql = sql.substring(0, token.start()) + sql.substring(next.end());
        break;
      }
    }
    return new HttpQuery(sql, Map.of(), SettingsClause.in(tokens), totals, notes);
  }

  /**
   * Only our own statements have marks, and each stands apart, unlike those of their regular
   * expressions.
   */
  private static HttpQuery bound(String sql, List<String> binds) {
    Map<String, String> parameters = new LinkedHashMap<>();
    String text =
        Pattern.compile("(?<=[( ,])\\?(?=[ ,)])")
            .matcher(sql)
            .replaceAll(
                mark -> {
                  String name = "p" + parameters.size();
                  parameters.put(
                      name,
                      binds
                          .get(parameters.size())
                          .replace("\\", "\\\\")
                          .replace("\t", "\\t")
                          .replace("\n", "\\n"));
                  return "{" + name + ":String}";
                });
    return new HttpQuery(text, parameters, List.of(), false, List.of());
  }

  private static boolean isFormatClause(List<Token> tokens, int index) {
    Token name = Token.at(tokens, index + 1);
    return tokens.get(index).is("format")
        && name.isName()
        && (index + 2 == tokens.size() || Token.at(tokens, index + 2).is("settings"))
        && !Token.at(tokens, index - 1).isAny(BEFORE_COLUMN)
        && FORMATS.matcher(name.text().toLowerCase(Locale.ROOT)).matches();
  }

  /**
   * The server sends nothing until it has a megabyte, so without a LIMIT it would read far beyond
   * the rows that are wanted.
   */
  static String withLimit(SqlStatement statement, int rows) {
    List<Token> tokens = statement.tokens();
    if (!Token.at(tokens, 0).isAny(Set.of("select", "with"))
        || tokens.get(tokens.size() - 1).isAny(UNFINISHED)) {
      return statement.text();
    }

    int end = 0;
    boolean readsSource = false;
    boolean inLastClauses = false;
    for (int i = 0; i < tokens.size(); i++) {
      Token token = tokens.get(i);

      if (token.depth() == 0) {
        if (token.isAny(LIMITED)) {
          return statement.text();
        }
        readsSource |= token.is("from");
        inLastClauses |= isFormatClause(tokens, i) || SettingsClause.startsAt(tokens, i);
      }
      end = inLastClauses ? end : token.end() - tokens.get(0).start();
    }
    return readsSource
        ? statement.text().substring(0, end) + " LIMIT " + rows + statement.text().substring(end)
        : statement.text();
  }

  /** For the call log. */
  String traced() {
    return BoundValues.named(sql, parameters);
  }
}
