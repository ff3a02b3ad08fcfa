package mcpdb.engine.sqlite;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import mcpdb.domain.error.ToolException;
import mcpdb.validation.sql.Token;

/**
 * What only a CREATE statement's text can tell: comments, checks, and the expressions of an index.
 */
final class Ddl {
  private static final Pattern COMMENT =
      Pattern.compile("--([^\\n]*)|/\\*(.*?)\\*/", Pattern.DOTALL);

  private static final Set<String> CONSTRAINTS =
      Set.of("constraint", "primary", "unique", "check", "foreign");
  private static final Set<String> CLAUSES =
      Set.of("select", "from", "where", "by", "having", "values");

  private final String sql;
  private final List<Token> tokens;

  /** Token indexes of the opening parenthesis, the commas of its list, and the closing one. */
  private final List<Integer> separators;

  Ddl(String sql) {
    this.sql = sql;
    this.tokens = lex(sql);
    int open = indexOf("(");
    int as = indexOf("as");
    this.separators = open < 0 || (as >= 0 && as < open) ? List.of() : separators(open);
  }

  private List<Integer> separators(int open) {
    int close = closing(open);
    return IntStream.rangeClosed(open, close)
        .filter(
            i -> i == open || i == close || (tokens.get(i).is(",") && tokens.get(i).depth() == 1))
        .boxed()
        .toList();
  }

  private int closing(int open) {
    return Math.min(Token.closing(tokens, open), tokens.size() - 1);
  }

  /** Text that the engine took but the stricter lexer does not yields nothing. */
  private static List<Token> lex(String sql) {
    try {
      return SqliteSyntax.SYNTAX.tokens(sql);
    } catch (ToolException e) {
      return List.of();
    }
  }

  /** The comment on the line of the table's name, or before a view's SELECT. */
  String tableComment() {
    int end = separators.isEmpty() ? indexOf("as") : separators.get(0);
    return end < 0 ? "" : (commentsWithin(0, end) + " " + comments(gapAfter(end), true)).strip();
  }

  /**
   * For each column, the comments on the lines above it, inside it, and to the end of its last
   * line.
   */
  Map<String, String> columnComments() {
    Map<String, String> comments = new HashMap<>();
    for (int i = 1; i < separators.size(); i++) {
      int before = separators.get(i - 1);
      int after = separators.get(i);
      String trailing = i + 1 < separators.size() ? comments(gapAfter(after), true) : "";
      comments.putIfAbsent(
          tokens.get(before + 1).text().toLowerCase(Locale.ROOT),
          (comments(gapAfter(before), false)
                  + " "
                  + commentsWithin(before + 1, after)
                  + " "
                  + trailing)
              .strip()
              .replaceAll(" +", " "));
    }
    return comments;
  }

  /**
   * By the column's name in lower case, the clauses that no pragma tells, such as its collation and
   * its generating expression.
   */
  Map<String, String> columnClauses() {
    Map<String, String> clauses = new HashMap<>();
    for (int item = 1; item < separators.size(); item++) {
      int first = separators.get(item - 1) + 1;
      StringJoiner found = new StringJoiner(" ");
      for (int i = first + 1; i < separators.get(item); i++) {
        found.add(tokens.get(i).depth() == 1 ? clause(i) : "");
      }
      if (!tokens.get(first).isAny(CONSTRAINTS)) {
        clauses.put(
            tokens.get(first).text().toLowerCase(Locale.ROOT),
            found.toString().strip().replaceAll(" +", " "));
      }
    }
    return clauses;
  }

  private String clause(int i) {
    Token token = tokens.get(i);
    Token next = Token.at(tokens, i + 1);
    if (token.is("as") && next.is("(")) {
      return text(i, closing(i + 1));
    }
    if (token.is("collate")
        || (token.is("initially") && next.is("deferred"))
        || (token.is("key") && next.is("desc"))) {
      return token.text() + " " + next.text().toLowerCase(Locale.ROOT);
    }
    return token.is("conflict")
        ? "on conflict " + next.text()
        : token.is("autoincrement") || token.is("stored") ? token.text() : "";
  }

  /** The table's own constraints that say more than the pragmas tell of them. */
  List<String> unusualConstraints() {
    List<String> found = new ArrayList<>();
    for (int item = 1; item < separators.size(); item++) {
      int first = separators.get(item - 1) + 1;
      int start = tokens.get(first).is("constraint") ? first + 2 : first;
      List<Token> own = tokens.subList(Math.min(start, separators.get(item)), separators.get(item));
      if (tokens.get(first).isAny(CONSTRAINTS)
          && own.stream()
              .anyMatch(
                  token ->
                      token.isAny(Set.of("conflict", "deferred", "autoincrement"))
                          || (own.get(0).is("primary")
                              && token.isAny(Set.of("desc", "collate"))))) {
        found.add(text(start, separators.get(item) - 1));
      }
    }
    return found;
  }

  /** What follows the columns, such as {@code strict} and {@code without rowid}. */
  String options() {
    return separators.isEmpty()
        ? ""
        : text(separators.get(separators.size() - 1) + 1, tokens.size() - 1)
            .toLowerCase(Locale.ROOT);
  }

  /** The rest of the statement, from the token that many places after the first such word. */
  String after(String word, int places) {
    return indexOf(word) < 0 ? "" : text(indexOf(word) + places, tokens.size() - 1);
  }

  /** Whether a FROM clause names the table. */
  boolean reads(String table) {
    return IntStream.range(1, tokens.size())
        .anyMatch(
            i ->
                tokens.get(i).isName()
                    && tokens.get(i).text().equalsIgnoreCase(table)
                    && isInFrom(i));
  }

  private boolean isInFrom(int index) {
    int before =
        tokens.get(index - 1).is(".") && Token.at(tokens, index - 2).text().equals("main")
            ? index - 3
            : index - 1;
    if (!Token.at(tokens, before).isAny(Set.of(",", "("))) {
      return Token.at(tokens, before).isAny(Set.of("from", "join"));
    }
    while (before > 0
        && (tokens.get(before).depth() > tokens.get(index).depth()
            || !tokens.get(before).isAny(CLAUSES))) {
      before--;
    }
    return tokens.get(before).is("from") && !Token.at(tokens, index + 1).is(".");
  }

  List<String> checks() {
    return IntStream.range(1, separators.isEmpty() ? 0 : tokens.size())
        .filter(i -> tokens.get(i - 1).is("check"))
        .mapToObj(open -> text(open, closing(open)))
        .toList();
  }

  /** The text of an index's key, without its direction. */
  String key(int position) {
    if (position + 1 >= separators.size()) {
      return "(expression)";
    }
    int last = separators.get(position + 1) - 1;
    int end = tokens.get(last).is("desc") || tokens.get(last).is("asc") ? last - 1 : last;
    return text(separators.get(position) + 1, end);
  }

  /** Tokens as written, with single spaces in place of line breaks and comments. */
  private String text(int first, int last) {
    StringBuilder text = new StringBuilder();
    for (int i = first; i <= last; i++) {
      text.append(sql, tokens.get(i).start(), tokens.get(i).end())
          .append(i < last && !gapAfter(i).isEmpty() ? " " : "");
    }
    return text.toString();
  }

  private int indexOf(String word) {
    return IntStream.range(0, tokens.size())
        .filter(i -> tokens.get(i).is(word))
        .findFirst()
        .orElse(-1);
  }

  private String gapAfter(int index) {
    return sql.substring(
        tokens.get(index).end(),
        index + 1 < tokens.size() ? tokens.get(index + 1).start() : sql.length());
  }

  private String commentsWithin(int first, int end) {
    return IntStream.range(first, end)
        .mapToObj(i -> comments(gapAfter(i), true) + " " + comments(gapAfter(i), false))
        .collect(joining(" "))
        .strip();
  }

  /**
   * The comments in the space between two tokens: those that start on its first line, or the
   * others.
   */
  private static String comments(String gap, boolean firstLine) {
    int lineEnd = gap.contains("\n") ? gap.indexOf('\n') : gap.length();
    return gap.isBlank()
        ? ""
        : COMMENT
            .matcher(gap)
            .results()
            .filter(comment -> (comment.start() < lineEnd) == firstLine)
            .map(comment -> requireNonNullElse(comment.group(1), comment.group(2)).strip())
            .collect(joining(" "));
  }
}
