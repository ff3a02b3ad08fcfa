package mcpdb.validation.sql;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.text.CloseNames;

/** The one rule set that every dialect's statements must pass. */
final class TokenRules {
  private static final Set<String> CHANGES = Set.of("insert", "update", "delete");

  /** No statement starts after these, so a word of change that follows is a column's name. */
  private static final Set<String> BEFORE_COLUMN =
      SqlSyntax.wordSet(". , = as select distinct by where and or not on when then else");

  private static final Set<String> AFTER_COLUMN = Set.of(",", ")", "=", "");

  /** What follows FOR in a locking clause. */
  static final Set<String> LOCK_MODES = Set.of("update", "share", "no", "key");

  /** How MySQL and the sqlite3 shell are asked for the schema. */
  private static final Set<String> OTHER_CLIENTS = Set.of("describe", "desc", "show", ".");

  private TokenRules() {}

  static void check(List<Token> tokens, SqlSyntax syntax) {
    checkStart(tokens, syntax);
    for (int i = 0; i < tokens.size(); i++) {
      Token token = tokens.get(i);
      if (token.type() == Token.Type.WORD) {
        checkWord(tokens, i);
      }
      for (SqlSyntax.Phrase phrase : syntax.phrases.getOrDefault(token.text(), List.of())) {
        if (matches(tokens, i, phrase.words())) {
          throw ToolException.refused(phrase.refusal());
        }
      }
    }
    for (SqlSyntax.Rule rule : syntax.rules) {
      rule.check(tokens);
    }
  }

  private static void checkStart(List<Token> tokens, SqlSyntax syntax) {
    int start = 0;
    if (tokens.get(0).isAny(syntax.explainWords)) {
      start = explainTarget(tokens, syntax);
      if (syntax.explainDescribes && isTableName(tokens, 1)) {
        return;
      }
    }
    Token first = Token.at(tokens, Token.pastParentheses(tokens, start));
    if (!first.isAny(syntax.firstWords)) {
      if (first.isAny(OTHER_CLIENTS)) {
        throw ToolException.refused(
            "this engine has no such statement. Call list_tables or describe_table.");
      }
      if (first.is("set") || first.is("declare")) {
        throw ToolException.refused(
            "this "
                + first.text().toUpperCase(Locale.ROOT)
                + " is not among those that can stand in front of a read. "
                + syntax.settingsAdvice);
      }
      String what =
          first.type() == Token.Type.WORD && first.text().length() < 40
              ? first.text().toUpperCase(Locale.ROOT)
              : "this statement";
      throw ToolException.refused(
          what
              + " is not a read, and this server never writes. "
              + wayInstead(first.text(), syntax));
    }
  }

  private static String wayInstead(String verb, SqlSyntax syntax) {
    return switch (verb) {
      case "update", "delete" ->
          "To see the rows that it would change, SELECT with the same WHERE.";
      case "use" -> "Call use_database, or pass the database argument.";
      case "begin", "start", "commit", "rollback" ->
          "Leave it out: the statements of one call already share a transaction.";
      case "exec", "execute", "call", "do" ->
          "A procedure may do anything, so none runs. For the schema or the server's state, call describe_table, list_tables or diagnose; otherwise send the procedure's SELECT.";
      default ->
          "A read starts with "
              + Stream.concat(syntax.firstWords.stream(), syntax.explainWords.stream().sorted())
                  .collect(joining(", "))
                  .toUpperCase(Locale.ROOT)
              + "."
              + (CloseNames.closest(verb, List.of("select")).isEmpty() ? "" : " Closest: SELECT.");
    };
  }

  /** The index of the statement that EXPLAIN is about, past its options. */
  private static int explainTarget(List<Token> tokens, SqlSyntax syntax) {
    int i = 1;
    if (Token.at(tokens, i).is("(") && Token.at(tokens, i + 1).isAny(syntax.explainOptions)) {
      while (i < tokens.size() && !tokens.get(i).is(")")) {
        i++;
      }
      return i + 1;
    }
    while (true) {
      if (Token.at(tokens, i + 1).is("=") && !Token.at(tokens, i).isAny(syntax.firstWords)) {
        i += 3;
      } else if (Token.at(tokens, i).isAny(syntax.explainOptions) || Token.at(tokens, i).is(",")) {
        i++;
      } else {
        return i;
      }
    }
  }

  /** Whether the rest is {@code [database.]table [column]}. */
  private static boolean isTableName(List<Token> tokens, int start) {
    int end = Token.at(tokens, start + 1).is(".") ? start + 3 : start + 1;
    return Token.at(tokens, start).isName() && tokens.size() <= end + 1;
  }

  private static void checkWord(List<Token> tokens, int i) {
    Token token = tokens.get(i);
    Token before = Token.at(tokens, i - 1);
    Token after = Token.at(tokens, i + 1);
    if (token.is("into") && !(before.is(".") && Token.at(tokens, i - 2).isName())) {
      throw ToolException.refused(
          "INTO writes to a table, file or variable. Leave it out, and the rows come back in the reply.");
    }
    if (token.is("for") && after.isAny(LOCK_MODES)) {
      throw ToolException.refused(
          "FOR UPDATE and FOR SHARE lock rows against other sessions. Leave the clause out.");
    }
    if (token.isAny(CHANGES)
        && !before.isAny(BEFORE_COLUMN)
        && !after.isAny(AFTER_COLUMN)
        && !(token.is("insert") && after.is("("))) {
      throw ToolException.refused(
          token.text().toUpperCase(Locale.ROOT)
              + " changes data, also inside WITH or EXPLAIN. SELECT the rows instead; if it is a column's name, quote it.");
    }
  }

  private static boolean matches(List<Token> tokens, int start, List<String> words) {
    for (int i = 0; i < words.size(); i++) {
      if (!Token.at(tokens, start + i).is(words.get(i))) {
        return false;
      }
    }
    return true;
  }
}
