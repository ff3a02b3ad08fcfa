package mcpdb.validation.sql;

import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * The read whose plan answers for a statement: for an UPDATE or DELETE, the SELECT that finds the
 * same rows. It is only text, which layer one judges like any other.
 *
 * @param replaces the kind of statement that it stands for; empty if that was a read
 */
public record EquivalentRead(String sql, String replaces) {
  private static final Set<String> VERBS = Set.of("select", "update", "delete", "insert", "merge");
  private static final Set<String> MODIFIERS =
      SqlSyntax.wordSet("low_priority quick ignore or rollback abort replace fail");
  private static final Set<String> EXPLAIN_OPTIONS =
      SqlSyntax.wordSet(
          "analyze analyse verbose extended query plan format = json tree traditional");

  private static final Set<String> FILTERING = Set.of("where", "order", "limit", "option");
  private static final Set<String> AFTER_TABLE =
      SqlSyntax.wordSet(", ) join inner left right cross straight_join natural on using");

  public static EquivalentRead of(String sql, SqlSyntax syntax) {
    List<Token> all = PlaceholderLexer.tokens(sql, syntax);
    int end = all.size();
    while (Token.at(all, end - 1).is(";")) {
      end--;
    }
    int start = end;
    while (start > 0 && !all.get(start - 1).is(";")) {
      start--;
    }
    if (start == end) {
      return new EquivalentRead(sql, "");
    }
    String before = sql.substring(0, all.get(start).start());
    Run statement = new Run(sql, all.subList(start, end));
    if (syntax.variables
        && statement.at(0).is("(")
        && statement.at(1).type() == Token.Type.VARIABLE) {
      // SQL Server records a statement behind the list of its parameters.
      int close = statement.closing(0);
      before += "DECLARE " + statement.text(1, close).replaceAll("(?i) out(put)?\\b", "") + ";";
      statement = statement.from(close + 1);
    }
    EquivalentRead read = read(withoutExplain(statement), syntax);
    return new EquivalentRead(before + read.sql, read.replaces);
  }

  private static Run withoutExplain(Run statement) {
    if (!statement.at(0).is("explain")) {
      return statement;
    }
    int i =
        statement.at(1).is("(") && !statement.at(2).isAny(Set.of("select", "with", "("))
            ? statement.closing(1) + 1
            : 1;
    while (statement.at(i).isAny(EXPLAIN_OPTIONS)) {
      i++;
    }
    return statement.from(i);
  }

  private static EquivalentRead read(Run statement, SqlSyntax syntax) {
    if (statement.at(0).is("alter") && statement.at(1).is("table")) {
      return mutation(statement);
    }
    int verb = statement.at(0).is("with") ? statement.find(0, VERBS) : 0;
    if (!statement.at(verb).is("update") && !statement.at(verb).is("delete")) {
      return new EquivalentRead(withoutLocking(statement), "");
    }
    return new EquivalentRead(
        (statement.text(0, verb) + " " + select(statement.from(verb), syntax)).strip(),
        statement.at(verb).text().toUpperCase(Locale.ROOT));
  }

  /** ClickHouse's {@code ALTER TABLE t UPDATE … WHERE} and {@code … DELETE WHERE}. */
  private static EquivalentRead mutation(Run statement) {
    int verb = statement.find(2, Set.of("update", "delete"));
    int where = statement.find(verb, Set.of("where"));
    return where == statement.size()
        ? new EquivalentRead(statement.text(0, statement.size()), "")
        : new EquivalentRead(
            "SELECT * FROM "
                + statement.text(2, statement.find(2, Set.of("on", "update", "delete")))
                + " "
                + statement.text(where, statement.size()),
            statement.at(verb).text().toUpperCase(Locale.ROOT));
  }

  /** A locking clause changes nothing in how rows are found, and layer one would refuse it. */
  private static String withoutLocking(Run statement) {
    StringBuilder sql = new StringBuilder();
    int copied = 0;
    for (int i = 0; i < statement.size(); i++) {
      if ((statement.at(i).is("for") && statement.at(i + 1).isAny(TokenRules.LOCK_MODES))
          || (statement.at(i).is("lock") && statement.at(i + 1).is("in"))) {
        sql.append(statement.text(copied, i)).append(' ');
        while (i < statement.size() && !statement.at(i).isAny(Set.of(")", "limit", "offset"))) {
          i++;
        }
        copied = i;
      }
    }
    return sql.append(statement.text(copied, statement.size())).toString();
  }

  private static String select(Run statement, SqlSyntax syntax) {
    int start = 1;
    while (statement.at(start).isAny(MODIFIERS)) {
      start++;
    }
    String top = "";
    if (statement.at(start).is("top") && statement.at(start + 1).is("(")) {
      top = statement.text(start, statement.closing(start + 1) + 1) + " ";
      start = statement.closing(start + 1) + 1;
    }
    start += statement.at(start).is("from") ? 1 : 0;
    int filter = statement.find(start, FILTERING);
    int returning = statement.find(start, Set.of("returning"));
    int end = Math.min(filter, returning);
    int set =
        Math.min(
            statement.find(start, syntax.variables ? Set.of("set", "output") : Set.of("set")), end);
    int others = start;
    do {
      others =
          statement.find(
              others + 1, statement.at(0).is("delete") ? Set.of("from", "using") : Set.of("from"));
    } while (statement.at(others - 1).is("distinct") && others < statement.size());
    others = Math.min(others, end);
    Run target = statement.part(start, Math.min(set, others));
    Run joined = statement.part(Math.min(others + 1, end), end);
    String tables =
        joined.size() == 0
            ? target.text()
            : names(joined, target, syntax) ? joined.text() : target.text() + ", " + joined.text();
    String rest = filter < returning ? statement.text(filter, returning) : "";
    rest += " " + statement.text(statement.find(returning, FILTERING), statement.size());
    return withoutLocking(
        Run.of(
            "SELECT "
                + top
                + "*"
                + subqueries(statement.part(set, Math.max(set, others)))
                + " FROM "
                + tables
                + " "
                + rest,
            syntax));
  }

  /** Whether the further tables include the target, as MySQL and SQL Server write it. */
  private static boolean names(Run joined, Run target, SqlSyntax syntax) {
    Token name = target.at(target.find(0, Set.of(",", "with")) - 1);
    name = name.is("*") ? target.at(0) : name;
    for (int i = 0; i < joined.size(); i++) {
      Token next = joined.at(i + 1);
      if (joined.at(i).isName()
          && joined.at(i).text().equalsIgnoreCase(name.text())
          && !next.is(".")
          && joined.at(i).depth() == 0
          && (syntax.variables || i + 1 == joined.size() || next.isAny(AFTER_TABLE))) {
        return true;
      }
    }
    return false;
  }

  /** The subqueries of the assignments, which run for each row, as further columns. */
  private static String subqueries(Run assignments) {
    StringBuilder columns = new StringBuilder();
    for (int i = 0; i < assignments.size(); i++) {
      if (assignments.at(i).is("(") && assignments.at(i + 1).is("select")) {
        int close = assignments.closing(i);
        boolean manyColumns =
            assignments.at(i - 1).isAny(Set.of("exists", "in"))
                || (assignments.at(i - 1).is("=") && assignments.at(i - 2).is(")"));
        columns.append(manyColumns ? ", EXISTS " : ", ").append(assignments.text(i, close + 1));
        i = close;
      }
    }
    return columns.toString();
  }

  /** A run of tokens, and the text that they are from. */
  private record Run(String sql, List<Token> tokens) {
    static Run of(String sql, SqlSyntax syntax) {
      return new Run(sql, PlaceholderLexer.tokens(sql, syntax));
    }

    int size() {
      return tokens.size();
    }

    Token at(int index) {
      return Token.at(tokens, index);
    }

    Run part(int start, int end) {
      return new Run(
          sql, tokens.subList(Math.min(start, Math.min(end, size())), Math.min(end, size())));
    }

    Run from(int start) {
      return part(start, size());
    }

    String text() {
      return text(0, size());
    }

    String text(int start, int end) {
      int last = Math.min(end, size()) - 1;
      return start > last ? "" : sql.substring(at(start).start(), at(last).end());
    }

    /** The first of the words outside all parentheses, or the size. */
    int find(int start, Set<String> words) {
      return IntStream.range(start, size())
          .filter(i -> at(i).depth() == 0 && at(i).isAny(words) && !at(i - 1).is("."))
          .findFirst()
          .orElse(size());
    }

    int closing(int open) {
      return Token.closing(tokens, open);
    }
  }
}
