package mcpdb.engine.jdbc;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.ReentrantLock;
import mcpdb.domain.call.Lease;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.error.UnknownNameException;
import mcpdb.domain.rows.ResultColumn;
import mcpdb.domain.text.BoundValues;
import mcpdb.engine.sql.Batch;
import mcpdb.engine.sql.Definitions;
import mcpdb.engine.sql.Read;
import mcpdb.engine.sql.SqlSession;
import mcpdb.engine.sql.UncheckedSqlException;
import org.jspecify.annotations.Nullable;

/** A session on a JDBC connection. All that is sent through it is traced and can be cancelled. */
public abstract class JdbcSession implements SqlSession {
  /** Takes the results of a statement that has been executed. */
  public interface Results {
    void take(Statement statement) throws SQLException;
  }

  /** Work that can fail. */
  public interface Work {
    void run() throws SQLException;
  }

  private final Connection connection;

  /**
   * Held while anything is sent, since {@link #tidy} may come after the pool has the session back.
   */
  private final ReentrantLock inUse = new ReentrantLock();

  private volatile @Nullable Statement running;
  private @Nullable Lease lease;
  private @Nullable Read current;
  private List<Integer> timeLimits = List.of();
  private boolean discarded;
  private boolean lastUse;

  protected JdbcSession(Connection connection) {
    this.connection = connection;
  }

  /** Runs before a session's first read, and whenever a lease brings other limits than the last. */
  protected abstract void limit(int statementMillis, int lockMillis) throws SQLException;

  /** As {@link #run}, for at least one read. */
  protected abstract void transact(Batch batch) throws SQLException;

  protected abstract ColumnReader reader(ResultSet rows, int column) throws SQLException;

  /**
   * Keeps the engine's code, position and hint. An unknown name becomes an {@link
   * UnknownNameException}.
   */
  protected abstract ToolException word(SQLException failure);

  /** Whether the failure means that the connection is dead. */
  protected boolean isBroken(SQLException failure) {
    return failure.getSQLState() != null && failure.getSQLState().startsWith("08");
  }

  /** Sets a statement up to stream, and to stop after the read's rows. */
  protected void configure(Statement statement, Read read) throws SQLException {}

  /**
   * Sends what is still needed to undo the last batch. Unless it is called, the next batch must
   * send that first.
   */
  protected void tidy() throws SQLException {}

  /**
   * An unknown name is followed by a read of the catalog, which can share a round trip with the
   * tidying.
   */
  @Override
  public final void run(Lease borrower, Batch batch) throws IOException {
    boolean putOff = false;
    inUse.lock();
    try {
      attempt(borrower, batch);
    } catch (UnknownNameException | Definitions.NotPlain e) {
      putOff = isReusable() && borrower.putOff(() -> tidyLate(borrower));
      throw e;
    } finally {
      try {
        if (!putOff) {
          finish(this::tidy);
        }
      } finally {
        inUse.unlock();
      }
    }
  }

  private void tidyLate(Lease ending) {
    if (!inUse.tryLock()) {
      return;
    }
    try {
      if (ending.equals(lease)) {
        tidyOrClose(ending);
      }
    } finally {
      inUse.unlock();
    }
  }

  /**
   * The pool has this session already, and learns that it is closed from the next borrower, who
   * then takes another.
   */
  private void tidyOrClose(Lease ending) {
    try {
      ending.setRunning(this);
      finish(this::tidy);
    } catch (ToolException e) {
      discard();
    } finally {
      ending.setRunning(null);
    }
    if (discarded || ending.isStopped()) {
      close();
    }
  }

  /** For work on the connection outside a batch. */
  protected final void exclusively(Work work) throws SQLException {
    inUse.lock();
    try {
      work.run();
    } finally {
      inUse.unlock();
    }
  }

  private void attempt(Lease borrower, Batch batch) throws IOException {
    lease = borrower;
    current = null;
    try {
      List<Integer> wanted =
          List.of(borrower.limits().queryTimeoutMillis(), borrower.lockTimeoutMillis());
      if (!wanted.equals(timeLimits)) {
        timeLimits = List.of();
        limit(wanted.get(0), wanted.get(1));
        timeLimits = wanted;
      }
      if (batch.reach().mayRunFunctions() && !holdsReadOnly()) {
        throw ToolException.refused(
            "read-only mode does not hold on this connection, as behind some proxies, and the statement may run a stored function. Read the tables themselves, or connect to the server directly.");
      }
      if (!batch.reads().isEmpty()) {
        transact(batch);
      }
    } catch (UncheckedSqlException e) {
      throw failure(e.failure());
    } catch (SQLException e) {
      throw failure(e);
    } finally {
      lastUse |= batch.reach().unread();
    }
  }

  private ToolException failure(SQLException cause) throws IOException {
    lease().checkActive();
    if (isBroken(cause)) {
      throw new IOException(cause);
    }
    ToolException worded = word(cause);
    worded.addSuppressed(cause);
    return worded;
  }

  public final Connection connection() {
    return connection;
  }

  final boolean isNew() {
    return lease == null;
  }

  public final Lease lease() {
    return requireNonNull(lease);
  }

  @Override
  public final @Nullable Read current() {
    return current;
  }

  /** Names the read that a failure belongs to, where several were sent at once. */
  public final void blame(@Nullable Read failed) {
    current = failed;
  }

  /** The text of the read that was sent last. */
  public final String currentSql() {
    return current == null ? "" : current.sql();
  }

  /**
   * Lets this use end in good order, and then closes the connection with whatever the use left in
   * it.
   */
  protected final void closeAfterUse() {
    lastUse = true;
  }

  /** Sends nothing more to clean up, and closes the connection, where its state is in doubt. */
  public final void discard() {
    discarded = true;
  }

  @Override
  public final boolean isReusable() {
    return !discarded && !lastUse;
  }

  /** Runs a statement that has no result. */
  public final void execute(String sql) throws SQLException {
    send(sql, List.of(), null, statement -> {});
  }

  /**
   * Runs {@code work}, then {@code end} even if the work failed. A connection on which the end
   * fails is discarded.
   */
  protected final void thenAlways(Work work, Work end) throws SQLException {
    try {
      work.run();
    } finally {
      finish(end);
    }
  }

  private void finish(Work end) {
    try {
      if (!discarded && !lease().isStopped()) {
        end.run();
      }
    } catch (SQLException e) {
      discard();
    }
  }

  /** Sends a text that may hold more than {@code read}, which gives the statement its settings. */
  public final void send(String sql, List<String> binds, @Nullable Read read, Results results)
      throws SQLException {
    long start = System.nanoTime();
    try (Statement statement =
        binds.isEmpty() ? connection.createStatement() : connection.prepareStatement(sql)) {
      if (read != null) {
        current = read;
        configure(statement, read);
      }
      running = statement;
      lease().checkActive();
      if (statement instanceof PreparedStatement prepared) {
        for (int i = 0; i < binds.size(); i++) {
          prepared.setString(i + 1, binds.get(i));
        }
        prepared.execute();
      } else {
        statement.setEscapeProcessing(false);
        statement.execute(sql);
      }
      results.take(statement);
    } finally {
      running = null;
      trace(sql, binds, start);
    }
  }

  public final void trace(String sql, List<String> binds, long startNanos) {
    lease().trace(BoundValues.inline(sql, binds, this::literal), startNanos);
  }

  /** How the call log writes a bound value. */
  protected String literal(String value) {
    return BoundValues.literal(value);
  }

  /** Hands a result to its read. Returns false if that left rows unread. */
  public final boolean deliver(ResultSet rows, Read read) throws SQLException {
    ResultSetMetaData header = rows.getMetaData();
    List<ResultColumn> columns = new ArrayList<>();
    List<ColumnReader> readers = new ArrayList<>();
    for (int i = 1; i <= header.getColumnCount(); i++) {
      ColumnReader reader =
          read.purpose() == Read.Purpose.CATALOG
              ? ColumnReader.plain(ResultColumn.Type.TEXT)
              : reader(rows, i);
      readers.add(reader);
      columns.add(new ResultColumn(header.getColumnLabel(i), reader.type()));
    }
    return read.handler().take(new JdbcCursor(rows, columns, readers, lease()));
  }

  public static void passWarnings(Statement statement, Read read) throws SQLException {
    for (SQLWarning warning = statement.getWarnings();
        warning != null;
        warning = warning.getNextWarning()) {
      read.warnings().accept(String.valueOf(warning.getMessage()));
    }
  }

  @Override
  public final boolean confirmsCancel() {
    return true;
  }

  @Override
  public void cancel() throws SQLException {
    Statement statement = running;
    if (statement != null) {
      statement.cancel();
    }
  }

  @Override
  public void abort() throws SQLException {
    connection.abort(Runnable::run);
  }

  @Override
  public final void close() {
    try {
      connection.close();
    } catch (SQLException e) {
      // The connection is gone either way.
    }
  }
}
