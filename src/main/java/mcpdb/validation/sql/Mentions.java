package mcpdb.validation.sql;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import mcpdb.domain.error.ToolException;

/** Finds every name in a statement or body behind which a definition may stand. */
public final class Mentions {
  private static final String OPERATOR_CHARACTERS = "+-*/<>=~!@#%^&|`?";

  private static final Pattern PLAIN_TABLE = Pattern.compile("(?:(\\w+)\\.)?([a-zA-Z_]\\w*)");

  private final String sql;
  private final List<Token> tokens;
  private final SqlSyntax syntax;
  private final String scope;

  /**
   * The tokens' positions are those in {@code sql}, and {@code scope} is that of each {@link
   * Mention}.
   */
  public Mentions(String sql, List<Token> tokens, SqlSyntax syntax, String scope) {
    this.sql = sql;
    this.tokens = tokens;
    this.syntax = syntax;
    this.scope = scope;
  }

  public Set<Mention> all() {
    Set<Mention> found = new LinkedHashSet<>();
    TableSources.in(tokens).forEach(index -> found.add(tableAt(index)));
    TableSources.outsideFrom(tokens, syntax).forEach(index -> found.add(tableAt(index)));
    found.addAll(tablesInStrings());
    List<Token> withoutProcedures = new ArrayList<>(tokens);
    for (int i = 0; i < tokens.size(); i++) {
      if (syntax.separateProcedures
          && tokens.get(i).is("call")
          && !Token.at(tokens, i - 1).is(".")
          && startsName(i + 1)) {
        found.add(at(Mention.Kind.PROCEDURE, i + 1));
        withoutProcedures.set(Token.pastName(tokens, i + 1) - 1, Token.NONE);
      }
      if (syntax.userOperators) {
        addOperatorOrType(i, found);
      }
    }
    FunctionFinder.find(withoutProcedures, syntax, this::name)
        .forEach(call -> found.add(call.in(scope)));
    return found;
  }

  /** The table whose dotted name starts at this token. */
  public Mention tableAt(int start) {
    return at(Mention.Kind.TABLE, start);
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
    Matcher name = PLAIN_TABLE.matcher(argument.folded());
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
  public List<Mention> tablesInStrings() {
    return IntStream.range(0, tokens.size())
        .filter(i -> readsTable(tokens, i, syntax))
        .mapToObj(i -> tableInString(tokens, i + 2))
        .flatMap(Optional::stream)
        .map(table -> table.in(scope))
        .toList();
  }

  private void addOperatorOrType(int index, Set<Mention> found) {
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
                  Mention.Kind.OPERATOR, "", sql.substring(token.start(), tokens.get(last).end()))
              .in(scope));
    } else if (startsName(index)
        && ((before.is(":") && Token.at(tokens, index - 2).is(":"))
            || (before.is("as") && token.depth() > 0)
            || Token.at(tokens, index + 1).type() == Token.Type.STRING)) {
      found.add(at(Mention.Kind.TYPE, index));
    }
  }

  private static boolean isOperator(Token token) {
    return token.type() == Token.Type.SYMBOL
        && !token.text().isEmpty()
        && OPERATOR_CHARACTERS.contains(token.text());
  }

  private boolean startsName(int index) {
    return Token.at(tokens, index).isName() && !tokens.get(index).is("select");
  }

  private Mention at(Mention.Kind kind, int start) {
    List<String> parts = new ArrayList<>(List.of(name(tokens.get(start))));
    for (int i = start + 1, end = Token.pastName(tokens, start); i < end; i++) {
      if (tokens.get(i).is(".")) {
        parts.add(Token.at(tokens, i + 1).isName() ? name(tokens.get(i + 1)) : "");
      }
    }
    return new Mention(
        kind, List.copyOf(parts.subList(0, parts.size() - 1)), parts.get(parts.size() - 1), scope);
  }

  /** The name as the engine will look it up. */
  private String name(Token token) {
    return token.type() == Token.Type.WORD && !syntax.foldsToLowerCase
        ? sql.substring(token.start(), token.end())
        : token.text();
  }
}
