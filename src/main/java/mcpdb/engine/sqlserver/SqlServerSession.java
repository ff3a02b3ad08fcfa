package mcpdb.engine.sqlserver;

import static java.util.stream.Collectors.joining;

import com.microsoft.sqlserver.jdbc.SQLServerException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import mcpdb.domain.call.Lease;
import mcpdb.domain.error.ToolException;
import mcpdb.engine.jdbc.ColumnReader;
import mcpdb.engine.jdbc.JdbcSession;
import mcpdb.engine.jdbc.Sockets;
import mcpdb.engine.sql.Batch;
import mcpdb.engine.sql.Read;
import mcpdb.engine.sql.Row;

/** Layer two: a transaction that is always rolled back, and that no statement inside it can end. */
final class SqlServerSession extends JdbcSession {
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

  /**
   * Variables end with their batch, NOCOUNT is on already, and each batch sets its own isolation
   * level.
   */
  private static final Pattern LASTING =
      Pattern.compile("(?i)^set\\b(?!\\s*+(@|nocount\\s++on|transaction\\b))");

  private static final Pattern THREE_PART_NAME =
      Pattern.compile(
          "\\.\\s*+(?:[\\p{L}_][\\p{L}\\d_$#@]*+|\\[[^]]{1,128}+]|\"[^\"]{1,128}+\")?\\s*+\\.");

  private static final String LEVEL = "SET TRANSACTION ISOLATION LEVEL ";
  private static final String BEGIN = "IF @@TRANCOUNT = 0 BEGIN TRAN;";
  private static final String END = "IF @@TRANCOUNT > 0 ROLLBACK";

  private final Sockets sockets;
  private int lockMillis = Lease.LOCK_MILLIS;
  private String preamble = "";
  private boolean open;

  SqlServerSession(Connection connection, Sockets sockets) throws SQLException {
    super(connection);
    this.sockets = sockets;
    try (Statement statement = connection.createStatement()) {
      // In a deadlock with an application, this session is the one to give way.
      statement.execute(
          "SET LOCK_TIMEOUT "
              + lockMillis
              + ";SET DEADLOCK_PRIORITY LOW;SET QUOTED_IDENTIFIER ON;SET NOCOUNT ON");
      connection.setNetworkTimeout(Runnable::run, 0);
    } catch (SQLException e) {
      connection.close();
      throw e;
    }
  }

  @Override
  protected void limit(int statementMillis, int wanted) throws SQLException {
    if (wanted != lockMillis) {
      execute("SET LOCK_TIMEOUT " + wanted);
      lockMillis = wanted;
    }
  }

  @Override
  protected void transact(Batch batch) throws SQLException {
    List<Read> reads = batch.reads();
    preamble = batch.preamble().stream().map(statement -> statement + ";").collect(joining());
    for (Read read : reads) {
      if (read.binds().isEmpty()) {
        requireNoEscape(preamble + read.sql());
      }
    }
    if (batch.preamble().stream().anyMatch(LASTING.asPredicate())) {
      closeAfterUse();
    }
    switch (reads.get(0).purpose()) {
      case PLAN -> withOption("SHOWPLAN_XML", () -> rollBackAfter(reads));
      case ANALYSIS -> withOption("STATISTICS XML", () -> rollBackAfter(reads));
      case ROWS, CATALOG -> rollBackAfter(reads);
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
            execute(probe);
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
  private void withOption(String option, Work work) throws SQLException {
    execute("SET " + option + " ON");
    thenAlways(work, () -> execute("SET " + option + " OFF"));
  }

  private void rollBackAfter(List<Read> reads) throws SQLException {
    thenAlways(
        () -> send(reads),
        () -> {
          if (open) {
            execute(END);
          }
        });
  }

  /**
   * A user's statements go one to a batch, so that one can be cancelled at its cap and the next
   * still runs. Only a preamble keeps them together, since its variables last for one batch.
   */
  private void send(List<Read> reads) throws SQLException {
    // A diagnosis must not wait behind the DDL that it reports.
    String level = LEVEL + (lease().isDiagnosis() ? "READ UNCOMMITTED;" : "READ COMMITTED;");
    if (reads.size() == 1
        || !preamble.isEmpty()
        || reads.get(0).purpose() == Read.Purpose.CATALOG) {
      batch(level, reads, true);
      return;
    }
    List<Row> snapshots = new ArrayList<>();
    batch(
        level,
        List.of(
            Read.collecting(
                Read.Purpose.CATALOG,
                SqlServerDialect.RESOURCES.get("snapshot_allowed"),
                snapshots)),
        true);
    // Another database may not allow snapshots, and would then fail the read.
    boolean crosses = reads.stream().anyMatch(read -> THREE_PART_NAME.matcher(read.sql()).find());
    String shared = snapshots.isEmpty() || crosses ? level : LEVEL + "SNAPSHOT;";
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
    send(
        reads.stream()
            .map(Read::sql)
            .collect(joining("\n;", opening + BEGIN + preamble, last ? "\n;" + END : "")),
        reads.stream().flatMap(read -> read.binds().stream()).toList(),
        reads.get(0),
        statement -> {
          try {
            open = !deliverAll(statement, reads) || !last;
          } catch (ToolException | OutOfMemoryError e) {
            // Closing the statement would read all that is left of its results.
            discard();
            abort();
            throw e;
          }
        });
  }

  /** Returns whether the batch ran to its end. */
  private boolean deliverAll(Statement statement, List<Read> reads) throws SQLException {
    Iterator<Read> waiting = reads.iterator();
    Read read = reads.get(0);
    do {
      ResultSet rows = statement.getResultSet();
      if (rows != null) {
        if (waiting.hasNext()) {
          read = waiting.next();
        } else if (read.purpose() == Read.Purpose.ROWS) {
          throw SqlServerRules.secondSelect();
        }
        if (!deliver(rows, read)
            && !waiting.hasNext()
            && !RowLimit.isReached(read, rows.getRow())) {
          statement.cancel();
          return false;
        }
      }
    } while (statement.getMoreResults() || statement.getUpdateCount() != -1);
    if (waiting.hasNext() && read.purpose() == Read.Purpose.ROWS && reads.size() > 1) {
      throw ToolException.failed(
          "a statement gave no result, so the others cannot be told apart. Send one at a time.");
    }
    passWarnings(statement, read);
    return true;
  }

  @Override
  protected ColumnReader reader(ResultSet rows, int column) throws SQLException {
    return new SqlServerCells(sockets).reader(rows.getMetaData(), column);
  }

  /**
   * The driver's own abort closes TLS first, which waits for ever behind a read on a stalled link.
   */
  @Override
  public void abort() throws SQLException {
    sockets.cut();
  }

  @Override
  protected boolean isBroken(SQLException failure) {
    return super.isBroken(failure) || SqlServerFailures.endsSession(failure);
  }

  @Override
  protected ToolException word(SQLException failure) {
    return SqlServerFailures.querying(failure, this);
  }

  @Override
  protected String literal(String value) {
    return "N" + super.literal(value);
  }
}
