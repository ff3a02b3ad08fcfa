package mcpdb.validation.mask;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import mcpdb.validation.sql.SqlSyntax;
import mcpdb.validation.sql.Token;

/**
 * One table in a FROM clause, by the indices of its tokens.
 *
 * @param nameEnd just past its dotted name
 * @param alias the token that the statement calls it by: its alias, or else the last part of its
 *     name
 * @param end just past its alias and any hints
 * @param clear whether what follows it is known, so that no alias or clause of its own can have
 *     been missed
 */
record Source(int start, int nameEnd, int alias, int end, boolean clear) {
  static final Set<String> ENDS =
      SqlSyntax.wordSet(
          ", ) ; where join inner left right full cross outer straight_join on using group order having limit union except intersect offset fetch window for option settings format prewhere loop then");

  /** What may stand around the alias, as a pattern over {@link #form}. */
  private static final Pattern MODIFIER =
      Pattern.compile(
          "(partition|with) \\(\\) |tablesample (\\w+ )?\\(\\) (repeatable \\(\\) )?|(use|force|ignore) (index|key) (for (join|order by|group by) )?\\(\\) |indexed by \\S+ |not indexed |final |sample n (/ n )?(offset n (/ n )?)?");

  static Source at(List<Token> tokens, int name, SqlSyntax syntax) {
    int nameEnd = Token.pastName(tokens, name);
    int alias = nameEnd - 1;
    int end = pastModifiers(tokens, nameEnd, syntax);
    Token next = Token.at(tokens, end);
    if (next.is("as") || (next.isName() && !syntax.isReserved(next))) {
      alias = next.is("as") ? end + 1 : end;
      end = pastModifiers(tokens, alias + 1, syntax);
    }
    boolean clear =
        Token.at(tokens, alias).isName() && (end >= tokens.size() || tokens.get(end).isAny(ENDS));
    return new Source(
        Token.at(tokens, name - 1).is("only") ? name - 1 : name,
        nameEnd,
        Math.min(alias, tokens.size() - 1),
        Math.min(end, tokens.size()),
        clear);
  }

  private static int pastModifiers(List<Token> tokens, int start, SqlSyntax syntax) {
    List<Integer> ends = new ArrayList<>();
    Token first = Token.at(tokens, start);
    Matcher modifier = MODIFIER.matcher(form(tokens, start, ends));
    // Where its first word is not reserved, it is an alias.
    return (syntax.isReserved(first) || first.is("use")) && modifier.lookingAt()
        ? pastModifiers(tokens, ends.get(modifier.group().split(" ", -1).length - 2), syntax)
        : start;
  }

  /**
   * The next few tokens, each followed by a space, with a number as {@code n} and parentheses
   * without a query in them as one. {@code ends} gets the index past each.
   */
  private static String form(List<Token> tokens, int start, List<Integer> ends) {
    StringBuilder form = new StringBuilder();
    for (int at = start; at < tokens.size() && ends.size() < 8; ends.add(++at)) {
      Token token = tokens.get(at);
      if (token.is("(")) {
        for (; at < tokens.size() && tokens.get(at).depth() >= token.depth(); at++) {
          if (tokens.get(at).is("select") || tokens.get(at).is("table")) {
            return form.toString();
          }
        }
      }
      form.append(
              token.is("(")
                  ? "()"
                  : token.type() == Token.Type.NUMBER
                      ? "n"
                      : token.type() == Token.Type.WORD || token.type() == Token.Type.SYMBOL
                          ? token.text()
                          : "'")
          .append(' ');
    }
    return form.toString();
  }
}
