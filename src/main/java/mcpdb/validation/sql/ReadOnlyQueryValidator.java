package mcpdb.validation.sql;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import mcpdb.domain.error.ToolException;

/** Layer one: passes a text only if every statement in it is a read. */
public final class ReadOnlyQueryValidator {
  public static final int MAX_CHARACTERS = 2_000_000;
  public static final int MAX_STATEMENTS = 100;
  public static final int MAX_NESTING = 250;

  /** The mysql client's and psql's ways to end a statement. */
  private static final Pattern CLIENT_ENDING = Pattern.compile("\\\\[gG]x?[\\s;]*+\\z");

  private static final Set<String> SETTING_WORDS = Set.of("set", "declare");
  private static final Set<String> STATEMENT_WORDS = Set.of("set", "declare", "select", "with");

  private static final Pattern VARIABLE =
      Pattern.compile("(?!.* (table|cursor)\\b)(declare @|(set|select) @\\S+ =)");

  private final SqlSyntax syntax;
  private final AllowedFunctions allowedFunctions;
  private final ParserVeto parser = new ParserVeto();

  public ReadOnlyQueryValidator(SqlSyntax syntax, Set<String> allowedFunctions) {
    this.syntax = syntax;
    this.allowedFunctions = new AllowedFunctions(allowedFunctions);
  }

  /** The reads of the text, at least one. */
  public List<SqlStatement> validate(String sql) {
    requireShort(sql);
    List<List<Token>> reads = new ArrayList<>();
    Preamble preamble = Preamble.NONE;
    Set<Mention> shared = new LinkedHashSet<>();
    for (List<Token> tokens : split(syntax.tokens(withoutClientEnding(sql)))) {
      Optional<Preamble> longer = extend(preamble, sql, tokens, shared);
      if (longer.isEmpty()) {
        TokenRules.check(tokens, syntax);
        reads.add(tokens);
      } else if (!reads.isEmpty()) {
        throw ToolException.refused(
            "a setting or variable follows a read. Put it in front of the first read, or make two calls.");
      }
      preamble = longer.orElse(preamble).withHintsIn(tokens);
    }
    if (reads.isEmpty()) {
      throw ToolException.invalid(
          preamble.equals(Preamble.NONE)
              ? "query holds no statement."
              : "query holds no read. A setting or variable holds for one call, so send it in front of the read that needs it.");
    }
    List<SqlStatement> statements = new ArrayList<>();
    for (List<Token> tokens : reads) {
      Set<Mention> mentions = mentions(sql, tokens);
      mentions.addAll(shared);
      statements.add(
          new SqlStatement(text(sql, tokens), tokens, mentions, parser.review(tokens), preamble));
    }
    return statements;
  }

  /** Empty unless the statement is one that the dialect lets stand in front of the reads. */
  private Optional<Preamble> extend(
      Preamble preamble, String sql, List<Token> tokens, Set<Mention> mentions) {
    if (!startsPreamble(tokens, 0)) {
      return Optional.empty();
    }
    String form = Preamble.form(tokens);
    if (syntax.variables && VARIABLE.matcher(form).lookingAt()) {
      // Its expressions are held to the rules of a read.
      List<Token> read = new ArrayList<>(tokens);
      read.set(
          0, new Token(Token.Type.WORD, "select", tokens.get(0).start(), tokens.get(0).end(), 0));
      TokenRules.check(read, syntax);
      mentions.addAll(mentions(sql, tokens));
    } else if (!syntax.settings.test(form)) {
      return preamble.withTimeLimitIn(form, syntax);
    }
    return Optional.of(preamble.with(text(sql, tokens)));
  }

  private boolean startsPreamble(List<Token> tokens, int start) {
    return Token.at(tokens, start).isAny(SETTING_WORDS)
        || (syntax.variables
            && Token.at(tokens, start).is("select")
            && Token.at(tokens, start + 1).type() == Token.Type.VARIABLE
            && Token.at(tokens, start + 2).is("="));
  }

  private Set<Mention> mentions(String sql, List<Token> tokens) {
    Set<Mention> mentions = new Mentions(sql, tokens, syntax, "").all();
    for (Mention mention : mentions) {
      syntax
          .knownEffect(mention)
          .filter(effect -> !allowedFunctions.names(mention.schema(), mention.name()))
          .ifPresent(
              effect -> {
                throw AllowedFunctions.refusal(mention.name().toLowerCase(Locale.ROOT), effect);
              });
    }
    return mentions;
  }

  private static String text(String sql, List<Token> tokens) {
    return sql.substring(tokens.get(0).start(), tokens.get(tokens.size() - 1).end());
  }

  private List<List<Token>> split(List<Token> tokens) {
    List<List<Token>> statements = new ArrayList<>();
    int start = 0;
    int depth = 0;
    for (int i = 0; i <= tokens.size(); i++) {
      Token token = Token.at(tokens, i);
      if (i == tokens.size() || token.is(";")) {
        if (i > start) {
          statements.add(tokens.subList(start, i));
        }
        start = i + 1;
        depth = 0;
      } else if (syntax.variables
          && i > start
          && token.depth() == 0
          && token.isAny(STATEMENT_WORDS)
          && startsPreamble(tokens, start)
          && !(token.is("with") && Token.at(tokens, i + 1).is("("))) {
        // Such a dialect needs no semicolon between statements.
        statements.add(tokens.subList(start, i));
        start = i;
      } else if (token.is(")")) {
        depth = Math.max(0, depth - 1);
      } else if (token.is("(") && ++depth > MAX_NESTING) {
        throw ToolException.refused(
            "parentheses are nested more than "
                + MAX_NESTING
                + " deep. Flatten the query, as with WITH.");
      }
    }
    requireAtMost(MAX_STATEMENTS, statements.size(), "statements");
    return statements;
  }

  private static void requireAtMost(int limit, int count, String things) {
    if (count > limit) {
      String excess = "the query has " + count + " " + things + "; the limit is " + limit;
      throw ToolException.refused(excess + ". Split it over several calls.");
    }
  }

  static void requireShort(String sql) {
    requireAtMost(MAX_CHARACTERS, sql.length(), "characters");
  }

  static String withoutClientEnding(String sql) {
    return CLIENT_ENDING.matcher(sql).replaceFirst("");
  }
}
