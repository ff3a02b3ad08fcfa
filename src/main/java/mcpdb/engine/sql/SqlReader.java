package mcpdb.engine.sql;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import mcpdb.domain.call.Lease;
import mcpdb.domain.error.ToolException;
import mcpdb.driver.ConnectionPool;
import mcpdb.validation.sql.FunctionUse;
import mcpdb.validation.sql.SqlStatement;
import org.jspecify.annotations.Nullable;

/** Runs reads on a pooled session, under layer two. Nothing reaches a SQL engine by another way. */
public final class SqlReader implements AutoCloseable {
  private final SqlDialect dialect;
  private final ConnectionPool<? extends SqlSession> pool;

  public SqlReader(SqlDialect dialect, ConnectionPool<? extends SqlSession> pool) {
    this.dialect = dialect;
    this.pool = pool;
  }

  SqlDialect dialect() {
    return dialect;
  }

  /** The resources in this server's variant, which may take a connection to learn. */
  public SqlResources resources(Lease lease) {
    if (!dialect.knowsServer()) {
      run(lease, List.of());
    }
    return dialect.resources();
  }

  /** The rows of one of the engine's {@code .sql} resources. */
  public List<Row> resource(Lease lease, String name) {
    return rows(lease, resources(lease).get(name));
  }

  /** The rows of one of our own statements. */
  public List<Row> rows(Lease lease, String sql, String... binds) {
    AtomicReference<List<Row>> all = new AtomicReference<>(List.of());
    run(lease, List.of(Read.catalog(sql, List.of(binds), rows -> all.set(rows.toList()))));
    return requireNonNull(all.get());
  }

  /** The rows of {@code sql}, which asks for the plan of a user's validated statement. */
  public List<Row> guarded(Lease lease, SqlStatement statement, String sql) {
    List<Row> rows = new ArrayList<>();
    guarded(lease, List.of(statement), List.of(Read.collecting(Read.Purpose.PLAN, sql, rows)));
    return rows;
  }

  /** Runs reads that hold a user's validated statements, after their function checks. */
  public void guarded(Lease lease, List<SqlStatement> statements, List<Read> reads) {
    Set<FunctionUse> functions = new LinkedHashSet<>();
    statements.forEach(statement -> functions.addAll(statement.functions()));
    run(lease, new Batch(reads, functions, false));
  }

  /** Runs a user's validated statement to its end, and returns how many rows it gave. */
  public long drain(Lease lease, SqlStatement statement) {
    AtomicLong count = new AtomicLong();
    Read.Handler counter =
        rows -> {
          count.set(Row.stream(rows).count());
          return true;
        };
    guarded(
        lease,
        List.of(statement),
        List.of(Read.whole(Read.Purpose.ANALYSIS, statement.text(), counter)));
    return count.get();
  }

  /** Without reads, it only leaves a session ready. */
  void run(Lease lease, List<Read> reads) {
    run(lease, new Batch(reads, Set.of(), false));
  }

  private void run(Lease lease, Batch batch) {
    try {
      pool.use(
          lease,
          session -> {
            try {
              session.run(lease, batch);
              return true;
            } catch (ToolException e) {
              throw e.withHint(place(session.current(), batch));
            }
          });
    } catch (Batch.TooLarge e) {
      if (batch.rowByRow()) {
        throw ToolException.tooLarge("one row");
      }
      run(lease, new Batch(batch.reads(), batch.functions(), true));
    }
  }

  private static String place(@Nullable Read failed, Batch batch) {
    int position = failed == null ? -1 : batch.reads().indexOf(failed);
    return position < 0 || batch.count(Read.Purpose.ROWS) < 2
        ? ""
        : "This was statement " + (position + 1) + " of " + batch.reads().size() + ".";
  }

  @Override
  public void close() {
    pool.close();
  }
}
