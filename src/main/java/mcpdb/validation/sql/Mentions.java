package mcpdb.validation.sql;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import mcpdb.domain.error.ToolException;

/** Finds every name in a statement or body behind which a definition may stand. */
final class Mentions {
  private static final String OPERATOR_CHARACTERS = "+-*/<>=~!@#%^&|`?";

  private static final Pattern PLAIN_TABLE = Pattern.compile("(?:(\\w+)\\.)?([a-zA-Z_]\\w*)");

  private final String sql;
  private final List<Token> tokens;
  private final SqlSyntax syntax;
  private final Set<Mention> found = new LinkedHashSet<>();

  private Mentions(String sql, List<Token> tokens, SqlSyntax syntax) {
    this.sql = sql;
    this.tokens = tokens;
    this.syntax = syntax;
  }

  /** The tokens' positions are those in {@code sql}. */
  static Set<Mention> find(String sql, List<Token> tokens, SqlSyntax syntax) {
    Mentions mentions = new Mentions(sql, tokens, syntax);
    TableSources.in(tokens).forEach(index -> mentions.add(Mention.Kind.TABLE, index));
    syntax.tablesOutsideFrom(tokens).forEach(index -> mentions.add(Mention.Kind.TABLE, index));
    mentions.found.addAll(inStrings(tokens, syntax));
    List<Token> withoutProcedures = new ArrayList<>(tokens);
    for (int i = 0; i < tokens.size(); i++) {
      if (syntax.separateProcedures
          && tokens.get(i).is("call")
          && !Token.at(tokens, i - 1).is(".")
          && Token.at(tokens, i + 1).isName()) {
        withoutProcedures.set(mentions.add(Mention.Kind.PROCEDURE, i + 1), Token.NONE);
      }
      if (syntax.userOperators) {
        mentions.addOperatorOrType(i);
      }
    }
    mentions.found.addAll(FunctionFinder.find(withoutProcedures, syntax, mentions::name));
    return mentions.found;
  }

  static void requireNamedTables(List<Token> tokens, SqlSyntax syntax) {
    for (int i = 0; i < tokens.size(); i++) {
      if (readsTable(tokens, i, syntax) && tableInString(tokens, i + 2).isEmpty()) {
        throw ToolException.refused(
            tokens.get(i).text()
                + " reads a table that cannot be checked. Give its name as a plain string, or SELECT from it.");
      }
    }
  }

  private static boolean readsTable(List<Token> tokens, int index, SqlSyntax syntax) {
    return syntax.tableReaders.contains(tokens.get(index).text())
        && Token.at(tokens, index + 1).is("(");
  }

  private static Optional<Mention> tableInString(List<Token> tokens, int index) {
    Token argument = Token.at(tokens, index);
    Matcher name = PLAIN_TABLE.matcher(argument.text().toLowerCase(Locale.ROOT));
    return argument.type() == Token.Type.STRING
            && Token.at(tokens, index + 1).is(",")
            && argument.text().chars().allMatch(c -> c < 128)
            && name.matches()
        ? Optional.of(
            Mention.of(
                Mention.Kind.TABLE, Objects.requireNonNullElse(name.group(1), ""), name.group(2)))
        : Optional.empty();
  }

  /** The tables of {@code f('t', …)}. */
  static List<Mention> inStrings(List<Token> tokens, SqlSyntax syntax) {
    return IntStream.range(0, tokens.size())
        .filter(i -> readsTable(tokens, i, syntax))
        .mapToObj(i -> tableInString(tokens, i + 2))
        .flatMap(Optional::stream)
        .toList();
  }

  private void addOperatorOrType(int index) {
    Token token = tokens.get(index);
    Token before = Token.at(tokens, index - 1);
    if (isOperator(token) && !(isOperator(before) && before.end() == token.start())) {
      int last = index;
      while (isOperator(Token.at(tokens, last + 1))
          && tokens.get(last).end() == tokens.get(last + 1).start()) {
        last++;
      }
      found.add(
          Mention.of(
              Mention.Kind.OPERATOR, "", sql.substring(token.start(), tokens.get(last).end())));
    } else if ((before.is(":") && Token.at(tokens, index - 2).is(":"))
        || (before.is("as") && token.depth() > 0)
        || Token.at(tokens, index + 1).type() == Token.Type.STRING) {
      add(Mention.Kind.TYPE, index);
    }
  }

  private static boolean isOperator(Token token) {
    return token.type() == Token.Type.SYMBOL
        && !token.text().isEmpty()
        && OPERATOR_CHARACTERS.contains(token.text());
  }

  /**
   * Adds the dotted name that starts here, if one does. A part may be left out, as in {@code
   * shop..t}. Returns the index of its last token.
   */
  private int add(Mention.Kind kind, int start) {
    if (!Token.at(tokens, start).isName() || tokens.get(start).is("select")) {
      return start;
    }
    found.add(at(kind, sql, tokens, start, syntax));
    int last = start;
    while (Token.at(tokens, last + 1).is(".")) {
      last += Token.at(tokens, last + 2).isName() ? 2 : 1;
    }
    return last;
  }

  static Mention at(
      Mention.Kind kind, String sql, List<Token> tokens, int start, SqlSyntax syntax) {
    Mentions names = new Mentions(sql, tokens, syntax);
    List<String> parts = new ArrayList<>(List.of(names.name(tokens.get(start))));
    for (int dot = start + 1; Token.at(tokens, dot).is("."); ) {
      boolean named = Token.at(tokens, dot + 1).isName();
      parts.add(named ? names.name(tokens.get(dot + 1)) : "");
      dot += named ? 2 : 1;
    }
    return new Mention(
        kind, List.copyOf(parts.subList(0, parts.size() - 1)), parts.get(parts.size() - 1), "");
  }

  /** The name as the engine will look it up. */
  private String name(Token token) {
    return token.type() == Token.Type.WORD && !syntax.foldsToLowerCase
        ? sql.substring(token.start(), token.end())
        : token.text();
  }
}
