package mcpdb.validation.sql;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import mcpdb.domain.error.ToolException;

/** Finds the statements with effects in a view's or function's body. */
final class BodyRules {
  /** No statement starts after these, so a verb that follows is a name. */
  private static final Set<String> BEFORE_NAME =
      SqlSyntax.wordSet(
          """
          . , = + - * / % | < > select distinct by where having and or not on when case between like limit interval as
          return if elsif elseif while from join into perform declare set character char""");

  /** No statement goes on with these. */
  private static final Set<String> AFTER_NAME =
      SqlSyntax.wordSet(", ) = : . [ as is end when then else");

  /** The only statements that can stand in parentheses, as parts of WITH. */
  private static final Set<String> NESTING = Set.of("insert", "update", "delete", "merge");

  private static final Set<String> ALSO_FUNCTIONS = Set.of("insert", "replace", "truncate");

  private BodyRules() {}

  /** Each completes "the function f …". */
  static List<String> effects(List<Token> tokens, SqlSyntax syntax) {
    List<String> effects = new ArrayList<>();
    Set<Integer> declared = syntax.declareSections ? declared(tokens) : Set.of();
    for (int i = 0; i < tokens.size(); i++) {
      if (locksRows(tokens, i)) {
        effects.add("locks rows");
      }
      Token token = tokens.get(i);
      Token after = Token.at(tokens, i + 1);
      String phrase = token.text() + "+" + (after.type() == Token.Type.STRING ? "'" : after.text());
      String effect = syntax.bodyEffects.getOrDefault(phrase, syntax.bodyEffects.get(token.text()));
      if (effect != null
          && token.type() == Token.Type.WORD
          && !declared.contains(i)
          && !isName(tokens, i, syntax)) {
        effects.add(effect + " (" + token.text().toUpperCase(Locale.ROOT) + ")");
      }
    }
    for (SqlSyntax.Rule rule : syntax.bodyRules) {
      try {
        rule.check(tokens);
      } catch (ToolException e) {
        effects.add("holds what is refused (" + e.getMessage().split("\\.( |$)", 2)[0] + ")");
      }
    }
    return effects;
  }

  /**
   * Where the variables are named between DECLARE and BEGIN. Plain SQL has DECLARE only for a
   * cursor, and statements follow that, so a section that starts with one does not count.
   */
  private static Set<Integer> declared(List<Token> tokens) {
    Set<Integer> names = new HashSet<>();
    boolean starts = true;
    boolean inSection = false;
    for (int i = 0; i < tokens.size(); i++) {
      Token token = tokens.get(i);
      if (token.is("begin")) {
        inSection = false;
      } else if (starts && inSection) {
        names.add(i);
      } else if (starts && token.is("declare")) {
        inSection =
            tokens.subList(i, tokens.size()).stream()
                .takeWhile(next -> !next.is(";"))
                .noneMatch(next -> next.is("cursor"));
      }
      starts = token.is(";") || (starts && token.is("begin"));
    }
    return names;
  }

  /** In PL/pgSQL, {@code FOR key IN} starts a loop. */
  private static boolean locksRows(List<Token> tokens, int index) {
    Token second = Token.at(tokens, index + 1);
    Token third = Token.at(tokens, index + 2);
    return tokens.get(index).is("for")
        ? second.isAny(TokenRules.LOCK_MODES) && !third.is("in") && !third.is(",")
        : tokens.get(index).is("lock") && second.is("in") && third.is("share");
  }

  /** A dialect with variables needs no semicolon, so there any word may end a statement. */
  private static boolean isName(List<Token> tokens, int index, SqlSyntax syntax) {
    Token token = tokens.get(index);
    Token before = Token.at(tokens, index - 1);
    Token after = Token.at(tokens, index + 1);
    return (token.depth() > 0 && !token.isAny(NESTING))
        || (syntax.variables
            ? after.is("as")
            : before.isAny(BEFORE_NAME) || after.isAny(AFTER_NAME))
        || (token.isAny(ALSO_FUNCTIONS) && after.is("("));
  }
}
