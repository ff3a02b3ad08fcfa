package mcpdb.engine.sqlserver;

import java.util.List;
import java.util.Set;
import mcpdb.engine.sql.Read;
import mcpdb.validation.sql.SqlStatement;
import mcpdb.validation.sql.Token;

/**
 * Writes the row cap into a statement. {@code SET ROWCOUNT}, which the driver would send, also
 * stops the statements that run on a query's behalf, and so could change its values.
 */
final class RowLimit {
  /** FOR XML and FOR JSON make one value of all rows. */
  private static final Set<String> OWN_LIMIT = Set.of("top", "offset", "for");

  private RowLimit() {}

  /** Unchanged where no clause fits; such a read is cancelled at the cap. */
  static String add(SqlStatement statement, int rows) {
    List<Token> tokens = statement.tokens();
    Token last = Token.NONE;
    boolean combined = false;

    for (int i = 0; i < tokens.size(); i++) {
      Token token = tokens.get(i);

      if (token.depth() == 0 && token.isAny(OWN_LIMIT)) {
        return statement.text();
      }
      combined |= token.depth() == 0 && token.isAny(SqlServerRules.SET_OPERATORS);
      if (token.depth() == 0 && token.is("select")) {
        Token next = Token.at(tokens, i + 1);
        last = next.is("distinct") || next.is("all") ? next : token;
      }
    }
    if (combined || last.equals(Token.NONE)) {
      return statement.text() + (statement.sortsWithoutLimit() ? fetch(rows) : "");
    }
    int at = last.end() - tokens.get(0).start();
    return statement.text().substring(0, at) + top(rows) + statement.text().substring(at);
  }

  static String top(int rows) {
    return " TOP (" + rows + ")";
  }

  private static String fetch(int rows) {
    return " OFFSET 0 ROWS FETCH NEXT " + rows + " ROWS ONLY";
  }

  /** Whether the read has taken every row that its limit lets through. */
  static boolean isReached(Read read, int rowsTaken) {
    return rowsTaken == read.maxRows()
        && (read.sql().contains(top(rowsTaken)) || read.sql().endsWith(fetch(rowsTaken)));
  }
}
