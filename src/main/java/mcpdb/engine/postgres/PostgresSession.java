package mcpdb.engine.postgres;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import mcpdb.domain.call.Lease;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.rows.ResultColumn;
import mcpdb.engine.jdbc.ColumnReader;
import mcpdb.engine.jdbc.JdbcSession;
import mcpdb.engine.sql.Batch;
import mcpdb.engine.sql.Read;
import mcpdb.engine.sql.Row;
import mcpdb.engine.sql.UncheckedSqlException;
import org.jspecify.annotations.Nullable;
import org.postgresql.core.BaseConnection;
import org.postgresql.core.NativeQuery;
import org.postgresql.core.Oid;
import org.postgresql.core.Parser;
import org.postgresql.core.TransactionState;
import org.postgresql.jdbc.PgResultSet;

/** Layer two: each batch is one read-only transaction, which is always rolled back. */
final class PostgresSession extends JdbcSession {
  /** Rows in one round trip of a read that has no cap. */
  private static final int PORTION = 1000;

  /** Below this, a slow link alone could end a session. */
  private static final int LEAST_IDLE_MILLIS = 2000;

  /**
   * The server stops reading while it waits to send a result, so the statements after the first
   * must fit the socket's buffers.
   */
  private static final int MOST_CHARACTERS_AHEAD = 16_000;

  private final BaseConnection connection;
  private final SessionSettings settings;

  private final RoundTrip trip = new RoundTrip(this);
  private boolean changedQuoting;
  private List<String> limits = List.of();
  private @Nullable Row safeguards;
  private int fetchSize;
  private boolean bounded;

  /** How many characters stand before the user's statement in the text that is running. */
  private int lead;

  PostgresSession(Connection connection, SessionSettings settings) {
    super(connection);
    this.connection = (BaseConnection) connection;
    this.settings = settings;
  }

  /** The last two let the server end the transaction of a client that has frozen or gone. */
  @Override
  protected void limit(int statementMillis, int lockMillis) throws SQLException {
    limits =
        List.of(
            "statement_timeout=" + statementMillis,
            "lock_timeout=" + lockMillis,
            "idle_in_transaction_session_timeout=" + Math.max(LEAST_IDLE_MILLIS, statementMillis),
            "tcp_user_timeout=" + Math.max(LEAST_IDLE_MILLIS, statementMillis));
    if (safeguards == null) {
      List<Row> rows = new ArrayList<>();
      transact(
          Batch.of(
              List.of(
                  Read.collecting(
                      Read.Purpose.CATALOG, PostgresDialect.RESOURCES.get("safeguards"), rows))));
      safeguards = rows.get(0);
    }
  }

  @Override
  public boolean holdsReadOnly() {
    return safeguards != null && safeguards.flag("read_only");
  }

  @Override
  public boolean holdsTimeLimit() {
    return safeguards != null && safeguards.flag("time_limit");
  }

  @Override
  protected void transact(Batch batch) throws SQLException {
    for (String sql : batch.preamble()) {
      requireOneStatement(sql);
    }
    for (Read read : batch.reads()) {
      requireOneStatement(read.sql());
    }
    try {
      thenAlways(() -> send(batch), () -> end(batch));
    } catch (SQLException | UncheckedSqlException e) {
      if (PostgresFailures.isTooLarge(e)) {
        throw new Batch.TooLarge();
      }
      throw e;
    }
  }

  private void send(Batch batch) throws SQLException {
    lead = 0;
    boolean streams =
        batch.rowByRow()
            || batch.reads().stream()
                .anyMatch(
                    read ->
                        isExported(read)
                            || (read.purpose() == Read.Purpose.ROWS && read.maxRows() == 0));
    bounded = batch.isOwn();
    boolean fenced = streams || batch.count(Read.Purpose.ROWS) > 1;
    boolean stepwise =
        streams
            || (fenced
                && batch.reads().stream().skip(1).mapToLong(read -> read.sql().length()).sum()
                    > MOST_CHARACTERS_AHEAD);
    trip.add(
        fenced || batch.reads().size() > 1
            ? "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY"
            : "BEGIN READ ONLY");
    Stream.concat(limits.stream(), settings.local().stream())
        .forEach(setting -> trip.add("SET LOCAL " + setting));
    if (batch.isOwn()) {
      trip.add("SET LOCAL jit=off");
    }
    changedQuoting = !connection.getStandardConformingStrings();
    if (changedQuoting) {
      // The driver splits the text by the setting in force, so the setting goes first.
      trip.add("SET LOCAL standard_conforming_strings=on");
      flush();
    }
    if (!batch.preamble().isEmpty()) {
      trip.addAll(batch.preamble());
      trip.add("SET TRANSACTION READ ONLY");
    }
    if (fenced
        || !batch.preamble().isEmpty()
        || !batch.cleanUp().isEmpty()
        || batch.reach().mayRunFunctions()) {
      // It fails outside a transaction.
      trip.add("SAVEPOINT s");
    }
    for (Read read : batch.reads()) {
      if (streams) {
        flush();
      }
      fetchSize =
          !streams ? 0 : batch.rowByRow() && read.purpose() == Read.Purpose.ROWS ? 1 : PORTION;
      // The driver keeps a cursor open only for a lone statement, with autocommit off.
      connection.setAutoCommit(!streams);
      if (isExported(read) && CopyRows.canRun(read)) {
        copy(read);
      } else {
        trip.add(text(read), read);
      }
      if (stepwise) {
        flush();
      }
      if (fenced) {
        // It undoes the statement, and fails if that ended the transaction, so the next can never
        // run outside one.
        trip.add("ROLLBACK TO s");
      }
    }
    trip.addAll(cleanUp(batch));
    trip.add("ROLLBACK");
    flush();
  }

  private boolean isExported(Read read) {
    return read.purpose() == Read.Purpose.ROWS && lease().purpose() == Lease.Purpose.EXPORT;
  }

  /**
   * COPY streams without a round trip for each portion, holds one row at a time, and may use
   * parallel workers. It has no header, so a cursor that is never run gives that. The cursor also
   * has the server prove that the text is one whole query, which therefore cannot close the
   * parenthesis around it.
   */
  private void copy(Read read) throws SQLException {
    List<ResultColumn> columns = new ArrayList<>();
    fetchSize = 0;
    send(
        around("DECLARE header NO SCROLL CURSOR FOR ", read, ";FETCH 0 FROM header;ROLLBACK TO s"),
        List.of(),
        read,
        statement -> {
          statement.getMoreResults();
          deliver(
              statement.getResultSet(),
              Read.whole(read.purpose(), read.sql(), none -> columns.addAll(none.columns())));
        });
    String sql =
        read.maxRows() == 0
            ? around("COPY (", read, ") TO STDOUT")
            : around(
                "COPY (SELECT * FROM (", read, ") capped LIMIT " + read.maxRows() + ") TO STDOUT");
    long start = System.nanoTime();

    try {
      new CopyRows(this, connection.getCopyAPI().copyOut(sql), columns, read).deliver();
    } finally {
      lease().trace(sql, start);
    }
    lead = 0;
  }

  private String around(String before, Read read, String after) {
    lead = before.length();
    return before + text(read) + "\n" + after;
  }

  /**
   * On PostgreSQL 12, pg_stat_statements crashes the server if a statement ends in a Unicode string
   * and then white space, such as our line break.
   */
  private static String text(Read read) {
    String sql = read.sql();
    return sql.contains("U&'") || sql.contains("u&'") ? sql + "\n/**/" : sql;
  }

  /**
   * Ends what a function can leave behind in spite of the rollback. Behind a pooler the session is
   * also others', so it is touched only where one may have run.
   */
  private List<String> cleanUp(Batch batch) {
    List<String> cleanUp = new ArrayList<>(batch.cleanUp());
    if (!batch.isOwn() && (settings.direct() || batch.reach().mayRunFunctions())) {
      if (safeguards != null && safeguards.flag("may_unlock")) {
        cleanUp.add("SELECT pg_catalog.pg_advisory_unlock_all()");
      }
      cleanUp.add("DEALLOCATE ALL");
    }
    return cleanUp;
  }

  private void flush() throws SQLException {
    trip.send(fetchSize > 0, bounded);
  }

  /**
   * After a failure. A pooler lends the same session only until the transaction ends, so the
   * clean-up there comes before that.
   */
  private void end(Batch batch) throws SQLException {
    trip.clear();
    if (connection.getTransactionState() != TransactionState.IDLE) {
      List<String> cleanUp = cleanUp(batch);
      if (!cleanUp.isEmpty()) {
        trip.addAll(
            settings.direct() ? List.of("ROLLBACK", "BEGIN READ ONLY") : List.of("ROLLBACK TO s"));
        trip.addAll(cleanUp);
      }
      trip.add("ROLLBACK");
      trip.markAsUndoing();
      // The next batch would otherwise start from the driver's state inside this transaction.
      if (changedQuoting || !connection.getAutoCommit()) {
        flush();
      }
    }
    connection.setAutoCommit(true);
  }

  @Override
  protected void tidy() throws SQLException {
    flush();
  }

  /**
   * The driver splits text at semicolons by itself, so its own parser must see one statement that
   * ends where it should.
   */
  private static void requireOneStatement(String sql) throws SQLException {
    List<NativeQuery> parts = Parser.parseJdbcSql(sql + "\n;x", true, false, true, false, false);
    if (parts.size() != 2 || !parts.get(1).nativeSql.equals("x")) {
      throw ToolException.refused(
          "the driver does not read this as one complete statement. Check its quotes and parentheses.");
    }
  }

  @Override
  protected void configure(Statement statement, Read read) throws SQLException {
    statement.setMaxRows(read.maxRows());
    statement.setFetchSize(fetchSize);
  }

  /** By the type's number, since its name would cost a catalog query. */
  @Override
  protected ColumnReader reader(ResultSet rows, int column) {
    int oid = ((PgResultSet) rows).getColumnOID(column);
    return oid == Oid.BYTEA
        ? ColumnReader.BINARY
        : ColumnReader.asSent(
            switch (oid) {
              case Oid.TEXT, Oid.VARCHAR, Oid.BPCHAR, Oid.NAME, Oid.CHAR -> ResultColumn.Type.TEXT;
              case Oid.INT2, Oid.INT4, Oid.INT8, Oid.OID, Oid.FLOAT4, Oid.FLOAT8, Oid.NUMERIC ->
                  ResultColumn.Type.NUMBER;
              case Oid.BOOL -> ResultColumn.Type.BOOLEAN;
              case Oid.DATE, Oid.TIME, Oid.TIMETZ, Oid.TIMESTAMP, Oid.TIMESTAMPTZ ->
                  ResultColumn.Type.TEMPORAL;
              case Oid.JSON, Oid.JSONB -> ResultColumn.Type.JSON;
              default -> ResultColumn.Type.OTHER;
            });
  }

  @Override
  public void cancel() throws SQLException {
    connection.cancelQuery();
  }

  @Override
  protected boolean isBroken(SQLException failure) {

    // 08P01 is also the answer to a statement with a $1 in it.
    return (super.isBroken(failure)
            && !String.valueOf(failure.getMessage()).contains("bind message"))
        || String.valueOf(failure.getSQLState()).startsWith("57P")
        || "25P03".equals(failure.getSQLState());
  }

  @Override
  protected ToolException word(SQLException failure) {
    return PostgresFailures.querying(failure, this, lead);
  }
}
