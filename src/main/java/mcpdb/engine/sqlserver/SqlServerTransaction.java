package mcpdb.engine.sqlserver;

import static java.util.stream.Collectors.joining;

import com.microsoft.sqlserver.jdbc.SQLServerException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import mcpdb.domain.error.ToolException;
import mcpdb.engine.jdbc.JdbcDialect;
import mcpdb.engine.jdbc.JdbcReader;
import mcpdb.engine.jdbc.JdbcSession;
import mcpdb.engine.jdbc.Read;
import mcpdb.engine.jdbc.Row;

/** Layer two: a transaction that is always rolled back, and that no statement inside it can end. */
final class SqlServerTransaction {
  /**
   * What would end the transaction, skip its rollback, hide either in a procedure or string, or act
   * outside it. KILL, BACKUP, RESTORE and RECONFIGURE fail inside a transaction.
   */
  private static final Pattern ESCAPES =
      Pattern.compile(
          "(?i)(?:commit|rollback|return|exec|execute|dbcc|shutdown|(call))(?![a-z0-9_])");

  /**
   * The driver rewrites this escape even with escape processing off, by rules that know no comments
   * or brackets.
   */
  private static final Pattern LIMIT_ESCAPE = Pattern.compile("(?i)\\{\\s*+limit\\s");

  private static final String LEVEL = "SET TRANSACTION ISOLATION LEVEL ";
  private static final String BEGIN = "IF @@TRANCOUNT = 0 BEGIN TRAN;";
  private static final String END = "IF @@TRANCOUNT > 0 ROLLBACK";

  private final JdbcDialect dialect;
  private final JdbcSession session;
  private boolean open;

  SqlServerTransaction(JdbcDialect dialect, JdbcSession session) {
    this.dialect = dialect;
    this.session = session;
  }

  void run(List<Read> reads) throws SQLException {
    for (Read read : reads) {
      if (read.binds().isEmpty()) {
        requireNoEscape(read.sql());
      }
    }
    if (reads.get(0).handler() instanceof Showplan plan) {
      withOption(plan.option(), () -> transact(reads));
    } else {
      transact(reads);
    }
  }

  /**
   * Lets the server's own parser tell keywords from data. Each suspect word is swapped for one that
   * is harmless inside a name, string or comment, and a syntax error anywhere else.
   */
  private void requireNoEscape(String sql) throws SQLException {
    if (LIMIT_ESCAPE.matcher(sql).find()) {
      throw ToolException.refused(
          "the driver would rewrite {limit …}, even inside quotes. Use TOP, or write the text as '{' + 'limit …'.");
    }
    Matcher suspects = ESCAPES.matcher(sql);
    if (!suspects.find()) {
      return;
    }
    // CALL is a keyword only after a brace, and a valid name elsewhere.
    String probe = "RETURN;" + suspects.replaceAll(word -> word.group(1) == null ? "RULE" : "cal_");
    withOption(
        "PARSEONLY",
        () -> {
          try {
            session.execute(probe);
          } catch (SQLServerException e) {
            if (e.getSQLServerError() == null) {
              throw e;
            }
            throw ToolException.refused(
                "SQL Server finds a syntax error on line "
                    + e.getSQLServerError().getLineNumber()
                    + ", or a statement such as COMMIT or EXEC that a rollback cannot contain. Send one well-formed SELECT.");
          }
        });
  }

  /** These options must be set in a batch of their own. */
  private void withOption(String option, JdbcSession.Work work) throws SQLException {
    session.execute("SET " + option + " ON");
    session.thenAlways(work, () -> session.execute("SET " + option + " OFF"));
  }

  private void transact(List<Read> reads) throws SQLException {
    session.thenAlways(
        () -> send(reads),
        () -> {
          if (open) {
            session.execute(END);
          }
        });
  }

  /**
   * A user's statements go one to a batch, so that one can be cancelled at its cap and the next
   * still runs.
   */
  private void send(List<Read> reads) throws SQLException {
    // A diagnosis must not wait behind the DDL that it reports.
    String level =
        LEVEL + (session.lease().isDiagnosis() ? "READ UNCOMMITTED;" : "READ COMMITTED;");
    if (reads.size() == 1 || reads.get(0).maxRows() == 0) {
      batch(level, reads, true);
      return;
    }
    List<Row> snapshots = new ArrayList<>();
    batch(
        level,
        List.of(
            JdbcReader.collecting(
                dialect.resources().get("snapshot_allowed"), List.of(), snapshots)),
        true);
    String shared = snapshots.isEmpty() ? level : LEVEL + "SNAPSHOT;";
    for (int i = 0; i < reads.size(); i++) {
      batch(i == 0 ? shared : "", List.of(reads.get(i)), i == reads.size() - 1);
    }
  }

  /**
   * The opening shares the statement's first line, so the line numbers in errors are the user's
   * own.
   */
  private void batch(String opening, List<Read> reads, boolean last) throws SQLException {
    open = true;
    session.send(
        reads.stream()
            .map(Read::sql)
            .collect(joining("\n;", opening + BEGIN, last ? "\n;" + END : "")),
        reads.stream().flatMap(read -> read.binds().stream()).toList(),
        reads.get(0),
        statement -> {
          try {
            open = !deliver(statement, reads) || !last;
          } catch (ToolException | OutOfMemoryError e) {
            // Closing the statement would read all that is left of its results.
            session.discard();
            session.abort();
            throw e;
          }
        });
  }

  /** Returns whether the batch ran to its end. */
  private boolean deliver(Statement statement, List<Read> reads) throws SQLException {
    Iterator<Read> waiting = reads.iterator();
    Read read = reads.get(0);
    do {
      ResultSet rows = statement.getResultSet();
      if (rows != null) {
        if (waiting.hasNext()) {
          read = waiting.next();
        } else if (!(read.handler() instanceof Showplan)) {
          throw SqlServerRules.secondSelect();
        }
        if (!read.handler().take(rows) && !RowLimit.isReached(read, rows.getRow())) {
          statement.cancel();
          return false;
        }
      }
    } while (statement.getMoreResults() || statement.getUpdateCount() != -1);
    dialect.warnings(statement, read);
    return true;
  }
}
