package mcpdb.engine.mysql;

import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.text.Texts;
import mcpdb.validation.sql.Token;

/**
 * The rules for a stored routine's body that a list of words cannot give. The body starts with its
 * parameters.
 */
final class MysqlBodies {
  private static final Set<String> FILES = Set.of("outfile", "dumpfile");
  private static final Set<String> SIGNALS = Set.of("signal", "resignal");
  private static final Set<String> BEFORE_PARAMETER = Set.of("(", ",", "in", "out", "inout");

  private MysqlBodies() {}

  static void check(List<Token> tokens) {
    Set<String> locals = locals(tokens);
    boolean signals = false;
    boolean sets = false;
    for (int i = 0; i < tokens.size(); i++) {
      Token token = tokens.get(i);
      Token before = Token.at(tokens, i - 1);
      Token after = Token.at(tokens, i + 1);
      if (token.is("into") && after.isAny(FILES)) {
        throw ToolException.refused(
            "INTO " + after.text().toUpperCase(Locale.ROOT) + " writes a file");
      }
      if (token.is("next") && after.is("value")) {
        throw ToolException.refused("NEXT VALUE changes a sequence");
      }
      signals = !token.is(";") && (signals || (token.isAny(SIGNALS) && !before.is(".")));
      boolean starts =
          token.is("set")
              && !signals
              && !before.is("character")
              && !before.is("char")
              && !after.is("(");
      sets = starts || (sets && !token.is(";"));
      if ((starts || (sets && token.is(",") && token.depth() == 0))
          && !isVariable(after, Token.at(tokens, i + 2), locals)) {
        throw ToolException.refused(
            "SET " + Texts.shorten(after.text(), 60) + " changes a setting");
      }
    }
  }

  /** A user variable passes, since a session in which one was set is not used again. */
  private static boolean isVariable(Token target, Token next, Set<String> locals) {
    return target.type() == Token.Type.VARIABLE
        ? !target.text().startsWith("@@")
        : locals.contains(target.text().toLowerCase(Locale.ROOT))
            && next.type() == Token.Type.SYMBOL;
  }

  /** The parameters, and what DECLARE names. */
  private static Set<String> locals(List<Token> tokens) {
    Set<String> locals = new HashSet<>();
    boolean parameters = true;
    int declared = -1;
    for (int i = 0; i < tokens.size(); i++) {
      Token before = Token.at(tokens, i - 1);
      parameters &= tokens.get(i).depth() > 0;
      if (before.is("declare")
          || (before.is(",") && declared == i - 2)
          || (parameters && before.depth() == 1 && before.isAny(BEFORE_PARAMETER))) {
        locals.add(tokens.get(i).text().toLowerCase(Locale.ROOT));
        declared = i;
      }
    }
    return locals;
  }
}
