package mcpdb.engine.postgres;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import mcpdb.domain.call.Lease;
import mcpdb.domain.plan.IndexPlanner;
import mcpdb.domain.plan.NewIndex;
import mcpdb.domain.plan.Plan;
import mcpdb.domain.plan.QueryShape;
import mcpdb.driver.Planner;
import mcpdb.engine.sql.IndexWording;
import mcpdb.engine.sql.Read;
import mcpdb.engine.sql.Row;
import mcpdb.engine.sql.SqlPlanner;
import mcpdb.engine.sql.SqlReader;
import mcpdb.validation.sql.SqlStatement;
import mcpdb.validation.sql.Token;

/** How plans are asked of PostgreSQL, also with HypoPG's hypothetical indexes. */
final class PostgresPlanner implements SqlPlanner {
  private static final String PREPARED = "mcp_db_server_plan";

  /**
   * A rollback does not end a prepared statement, and behind a pooler the session also holds
   * others'.
   */
  private static final String DEALLOCATE =
      "DO $$BEGIN IF EXISTS (SELECT FROM pg_catalog.pg_prepared_statements WHERE name = '%1$s') THEN DEALLOCATE %1$s; END IF; END$$"
          .formatted(PREPARED);

  private final SqlReader reader;
  private final PlanFacts facts = new PlanFacts();
  private final PostgresIndexes indexes = new PostgresIndexes(facts);

  PostgresPlanner(SqlReader reader) {
    this.reader = reader;
  }

  @Override
  public Plan explain(Lease lease, Subject subject, boolean analyze) {
    return explainAll(lease, List.of(subject), analyze).get(0);
  }

  /** In one round trip. A failure ends the batch, so then each half is tried by itself. */
  @Override
  public List<Optional<Plan>> explainEach(Lease lease, List<Subject> subjects) {
    if (subjects.isEmpty()) {
      return List.of();
    }
    int half = subjects.size() / 2;
    return Planner.attempt(
            () -> explainAll(lease, subjects, false).stream().map(Optional::of).toList())
        .orElseGet(
            () ->
                half == 0
                    ? List.of(Optional.empty())
                    : Stream.of(subjects.subList(0, half), subjects.subList(half, subjects.size()))
                        .flatMap(part -> explainEach(lease, part).stream())
                        .toList());
  }

  private List<Plan> explainAll(Lease lease, List<Subject> subjects, boolean analyze) {
    Script script = new Script();
    script.reads.add(
        facts.read(
            subjects.stream().flatMap(subject -> subject.shape().tables().values().stream()),
            lease.masks()));
    List<List<Row>> answers =
        subjects.stream().map(subject -> script.explain(subject.statement(), analyze)).toList();
    script.run(lease);
    return IntStream.range(0, subjects.size())
        .mapToObj(
            i -> {
              JsonNode top = PostgresPlans.top(answers.get(i).get(0).first());
              QueryShape shape = subjects.get(i).shape();
              return new Plan(
                      List.of(PostgresPlans.root(top, facts.partitionRows())), shape, List.of())
                  .with(new Plan.Estimates(PostgresPlans.cost(top), facts.distinct(shape)));
            })
        .toList();
  }

  @Override
  public boolean givesOrder(NewIndex index) {
    return true;
  }

  @Override
  public boolean takesParameters() {
    return true;
  }

  @Override
  public Optional<String> createIndex(IndexWording index) {
    return indexes.create(index);
  }

  @Override
  public Optional<String> whyUntried(NewIndex index) {
    return facts.schemaOf("hypopg").isEmpty()
        ? Optional.of("HypoPG is not installed")
        : index.lookup().isOrdered() ? Optional.empty() : Optional.of("HypoPG has no such index");
  }

  @Override
  public List<IndexPlanner.Outcome> tryOut(
      Lease lease, List<IndexPlanner.Trial> trials, Function<Plan, Subject> subjects) {
    String schema = facts.schemaOf("hypopg").orElseThrow();
    String reset = "SELECT " + schema + ".hypopg_reset()";
    Script script = new Script();
    script.cleanUp.add(reset);
    List<Supplier<IndexPlanner.Outcome>> outcomes = new ArrayList<>();
    for (IndexPlanner.Trial trial : trials) {
      var unused = script.add(reset);
      String statements =
          trial.indexes().stream()
              .map(index -> new IndexWording(index, PostgresSyntax.SYNTAX))
              .map(
                  index ->
                      "CREATE INDEX ON "
                          + index.table()
                          + " "
                          + indexes.definition(index).orElseThrow())
              .collect(joining(";"));
      List<Row> names =
          script.add(
              "SELECT indexname FROM "
                  + schema
                  + ".hypopg_create_index("
                  + PostgresSyntax.literal(statements)
                  + ")");
      List<Row> answer = script.explain(subjects.apply(trial.plan()).statement(), false);
      outcomes.add(
          () -> {
            JsonNode top = PostgresPlans.top(answer.get(0).first());
            List<String> used = top.findValuesAsText("Index Name");
            return new IndexPlanner.Outcome(
                PostgresPlans.cost(top),
                IntStream.range(0, names.size())
                    .filter(i -> used.contains(names.get(i).first()))
                    .mapToObj(trial.indexes()::get)
                    .toList());
          });
    }
    script.run(lease);
    return outcomes.stream().map(Supplier::get).toList();
  }

  /** Statements for one round trip. The lists that it hands out are filled when it runs. */
  private final class Script {
    private final List<SqlStatement> statements = new ArrayList<>();
    private final List<Read> reads = new ArrayList<>();
    private final List<String> cleanUp = new ArrayList<>();

    List<Row> add(String sql) {
      List<Row> rows = new ArrayList<>();
      reads.add(Read.collecting(Read.Purpose.PLAN, sql, rows));
      return rows;
    }

    /**
     * EXPLAIN (GENERIC_PLAN) needs version 16, and cannot be sent as a single statement by the
     * driver.
     */
    List<Row> explain(SqlStatement statement, boolean analyze) {
      statements.add(statement);
      List<Token> tokens = statement.tokens();
      int parameters =
          IntStream.range(1, tokens.size())
              .filter(i -> tokens.get(i - 1).is("$") && tokens.get(i).text().matches("\\d{1,6}"))
              .map(i -> Integer.parseInt(tokens.get(i).text()))
              .max()
              .orElse(0);
      String explain = "EXPLAIN (FORMAT JSON" + (analyze ? ", ANALYZE" : "") + ") ";
      if (parameters == 0) {
        return add(explain + statement.text());
      }
      List<String> before = new ArrayList<>();
      if (cleanUp.contains(DEALLOCATE)) {
        before.add("DEALLOCATE " + PREPARED);
      } else {
        cleanUp.add(DEALLOCATE);
      }
      // The nulls that stand for the values would rule out every partition.
      before.addAll(
          List.of(
              "SET LOCAL plan_cache_mode = force_generic_plan",
              "SET LOCAL enable_partition_pruning = off",
              "PREPARE " + PREPARED + " AS " + statement.text()));
      before.forEach(this::add);
      return add(
          explain
              + "EXECUTE "
              + PREPARED
              + "("
              + String.join(",", Collections.nCopies(parameters, "NULL"))
              + ")");
    }

    void run(Lease lease) {
      reader.guarded(lease, statements, reads, cleanUp);
    }
  }
}
