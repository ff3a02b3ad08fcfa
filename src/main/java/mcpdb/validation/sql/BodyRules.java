package mcpdb.validation.sql;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import mcpdb.domain.error.ToolException;

/** Finds the statements with effects in a view's or function's body. */
final class BodyRules {
  /** No statement starts after these, so a verb that follows is a name. */
  private static final Set<String> BEFORE_NAME =
      SqlSyntax.wordSet(
          ". , = + - / | < select distinct by where and or not on when   as return if elsif elseif while from join into perform declare set character char");

  /** No statement goes on with these. */
  private static final Set<String> AFTER_NAME =
      SqlSyntax.wordSet(", ) = : . < > | + / is end when then else");

  private static final Set<String> ALSO_FUNCTIONS = Set.of("insert", "replace", "truncate");
  private static final Set<String> LOCK_MODES = Set.of("update", "share", "no", "key");

  private BodyRules() {}

  /** Completes "the function f …". */
  static Optional<String> effect(List<Token> tokens, SqlSyntax syntax) {
    for (int i = 0; i < tokens.size(); i++) {
      Token token = tokens.get(i);
      Token after = Token.at(tokens, i + 1);
      if (token.is("for")
          && after.isAny(LOCK_MODES)
          && !Token.at(tokens, i + 2).is("in")
          && !Token.at(tokens, i + 2).is(",")) {
        return Optional.of("locks rows");
      }
      String effect = token.type() == Token.Type.WORD ? syntax.bodyEffects.get(token.text()) : null;
      if (effect != null
          && !Token.at(tokens, i - 1).isAny(BEFORE_NAME)
          && !after.isAny(AFTER_NAME)
          && !(token.isAny(ALSO_FUNCTIONS) && after.is("("))) {
        return Optional.of(effect + " (" + token.text().toUpperCase(Locale.ROOT) + ")");
      }
    }
    try {
      syntax.bodyRules.forEach(rule -> rule.check(tokens));
      return Optional.empty();
    } catch (ToolException e) {
      return Optional.of("holds what is refused (" + e.getMessage().split("\\.( |$)", 2)[0] + ")");
    }
  }
}
