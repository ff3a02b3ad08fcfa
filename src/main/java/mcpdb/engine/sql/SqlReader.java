package mcpdb.engine.sql;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import mcpdb.domain.call.Deferred;
import mcpdb.domain.call.Lease;
import mcpdb.domain.catalog.Catalog;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.error.UnknownNameException;
import mcpdb.domain.mask.Passwords;
import mcpdb.domain.target.ConnectionTarget;
import mcpdb.driver.ConnectionPool;
import mcpdb.driver.DriverSettings;
import mcpdb.validation.mask.Relation;
import mcpdb.validation.mask.SqlMasker;
import mcpdb.validation.sql.Mention;
import mcpdb.validation.sql.Reach;
import mcpdb.validation.sql.ReachAnalysis;
import mcpdb.validation.sql.SqlStatement;
import org.jspecify.annotations.Nullable;

/** Runs reads on a pooled session, under layer two. Nothing reaches a SQL engine by another way. */
public final class SqlReader implements AutoCloseable {
  private final SqlDialect dialect;
  private final ReachAnalysis analysis;
  private final SqlMasker masker;
  private final ConnectionPool<? extends SqlSession> pool;
  private final Map<Lease, SharedTrips> shared = new ConcurrentHashMap<>();

  public SqlReader(
      SqlDialect dialect,
      ConnectionPool<? extends SqlSession> pool,
      ConnectionTarget target,
      DriverSettings settings) {
    this.masker = new SqlMasker(dialect.syntax(), dialect.protections(), target.database());
    this.analysis =
        new ReachAnalysis(dialect.syntax(), settings.allowedFunctions(), System::nanoTime);
    this.dialect = dialect;
    this.pool = pool;
  }

  SqlDialect dialect() {
    return dialect;
  }

  /** The resources in this server's variant, which may take a connection to learn. */
  public SqlResources resources(Lease lease) {
    requireServer(lease);
    return dialect.resources();
  }

  private void requireServer(Lease lease) {
    if (!dialect.knowsServer()) {
      run(lease, List.of());
    }
  }

  /** The rows of one of the engine's {@code .sql} resources. */
  public List<Row> resource(Lease lease, String name) {
    List<Row> rows = rows(lease, resources(lease).get(name));
    return lease.isDiagnosis() ? rows.stream().map(row -> shown(lease, row)).toList() : rows;
  }

  /**
   * A row about other clients' work, with the masks applied to their statement and to a stored
   * value.
   */
  public Row shown(Lease lease, Row row) {
    return row.with("statement", text -> masker.shown(text, lease.masks()))
        .with("stored_value", text -> lease.masks().hasRules() ? "" : text);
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

  /**
   * Runs reads that hold a user's validated and masked statements, unless those reach something
   * with effects.
   */
  public void guarded(Lease lease, List<SqlStatement> statements, List<Read> reads) {
    guarded(lease, statements, reads, List.of());
  }

  /** The same, with a {@link Batch#cleanUp}. */
  public void guarded(
      Lease lease, List<SqlStatement> statements, List<Read> reads, List<String> cleanUp) {
    run(lease, statements, List.of(), reach(lease, mentions(statements)), reads, cleanUp);
  }

  /**
   * Runs statements as they are, if nothing in them needs a mask. Where the engine has a gate,
   * their unknown names are checked in the same round trip. Returns false if they did not run.
   */
  boolean tryUnmasked(Lease lease, List<SqlStatement> statements, List<Read> reads) {
    Set<Mention> mentions = mentions(statements);
    Set<Mention> unknown = analysis.presumablyPlain(mentions);
    List<String> gate =
        unknown.isEmpty() ? List.of() : dialect.definitions().gate(unknown).stream().toList();
    Reach reach =
        reach(
            lease,
            mentions.stream()
                .filter(mention -> gate.isEmpty() || !unknown.contains(mention))
                .collect(Collectors.toSet()));
    if (masker.applies(lease.masks(), mentions, reach)) {
      return false;
    }
    try {
      run(lease, statements, gate, reach, reads, List.of());
    } catch (Definitions.NotPlain e) {
      return false;
    }
    if (!gate.isEmpty()) {
      analysis.rememberAsPlain(unknown);
    }
    return true;
  }

  SqlMasker.Masked mask(Lease lease, SqlStatement statement, boolean forPlan) {
    return masker.mask(
        statement,
        forPlan,
        lease.masks(),
        new SqlMasker.Catalog() {
          @Override
          public Map<Mention, List<Relation>> relations(List<Mention> tables) {
            return Relations.read(SqlReader.this, lease, tables);
          }

          @Override
          public Reach reach(Set<Mention> mentions) {
            return SqlReader.this.reach(lease, mentions);
          }
        });
  }

  private static Set<Mention> mentions(List<SqlStatement> statements) {
    return statements.stream()
        .flatMap(statement -> statement.mentions().stream())
        .collect(Collectors.toCollection(LinkedHashSet::new));
  }

  private void run(
      Lease lease,
      List<SqlStatement> statements,
      List<String> gate,
      Reach reach,
      List<Read> reads,
      List<String> cleanUp) {
    List<String> preamble =
        Stream.concat(statements.get(0).preamble().statements().stream(), gate.stream()).toList();
    boolean scrubs =
        statements.stream().anyMatch(statement -> masker.mayShowPasswords(statement, reach));
    Batch batch =
        new Batch(
            preamble,
            scrubs ? reads.stream().map(read -> read.withCells(Passwords::mask)).toList() : reads,
            reach,
            false,
            cleanUp);
    try {
      // The results of an export go into one file, in turn.
      if (dialect.sendsSingly() && reads.size() > 1 && lease.purpose() != Lease.Purpose.EXPORT) {
        runSideBySide(lease, batch);
      } else {
        run(lease, batch);
      }
    } catch (ToolException e) {
      analysis.doubt(mentions(statements));
      throw e instanceof UnknownNameException unknown ? unknown.asTypo() : e;
    }
  }

  /** Costs no round trip once the statement has run. */
  Reach reach(Lease lease, SqlStatement statement) {
    return reach(lease, statement.mentions());
  }

  private Reach reach(Lease lease, Set<Mention> mentions) {
    return analysis.of(mentions, unknown -> dialect.definitions().read(this, lease, unknown));
  }

  List<String> cautions(Lease lease) {
    return pool.use(
        lease,
        session -> {
          session.run(lease, Batch.of(List.of()));
          return session.cautions();
        });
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

  /**
   * Makes the reads in shared round trips or side by side, where the engine allows either.
   * Otherwise it leaves them to be made. They may send only statements of our own.
   */
  public void share(Lease lease, Collection<? extends Deferred<?>> reads) {
    if (reads.size() < 2) {
      return;
    }
    requireServer(lease);
    if (dialect.sendsSingly()) {
      Deferred.makeAll(lease, reads);
    }
    if (!dialect.sharesTrips()) {
      return;
    }
    SharedTrips trips = new SharedTrips(all -> run(lease, Batch.of(all)));
    SharedTrips outer = shared.putIfAbsent(lease, trips);
    if (outer != null) {
      outer.follow(reads);
      return;
    }
    try {
      trips.lead(reads);
    } finally {
      shared.remove(lease);
    }
  }

  /**
   * Spares the statements that follow the lookup of names which this catalog has just shown to be
   * plain.
   */
  void learn(Catalog catalog) {
    analysis.rememberAsPlain(dialect.definitions().plain(catalog));
  }

  /** Without reads, it only leaves a session ready. */
  void run(Lease lease, List<Read> reads) {
    SharedTrips trips = shared.get(lease);
    if (trips == null || reads.isEmpty()) {
      run(lease, Batch.of(reads));
    } else {
      trips.read(reads);
    }
  }

  private void runSideBySide(Lease lease, Batch batch) {
    List<Deferred<Read>> each =
        batch.reads().stream()
            .map(
                read ->
                    new Deferred<>(
                        lease,
                        own -> {
                          try {
                            run(own, batch.only(read));
                            return read;
                          } catch (ToolException e) {
                            throw e.withHint(place(read, batch));
                          }
                        }))
            .toList();
    Deferred.makeAll(lease, each);
    each.forEach(Deferred::get);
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
              throw e instanceof Definitions.NotPlain
                  ? e
                  : e.withHint(place(session.current(), batch));
            }
          });
    } catch (Batch.TooLarge e) {
      if (batch.rowByRow()) {
        throw ToolException.tooLarge("one row");
      }
      run(lease, new Batch(batch.preamble(), batch.reads(), batch.reach(), true, batch.cleanUp()));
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
