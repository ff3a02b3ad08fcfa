package mcpdb.engine.sql;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import mcpdb.domain.call.Deferred;
import mcpdb.domain.call.Lease;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.plan.NewIndex;
import mcpdb.domain.plan.Plan;
import mcpdb.domain.plan.QueryShape;
import mcpdb.driver.Explainer;
import mcpdb.driver.Planner;
import mcpdb.validation.sql.EquivalentRead;
import mcpdb.validation.sql.Placeholders;
import mcpdb.validation.sql.Preamble;
import mcpdb.validation.sql.QueryShapes;
import mcpdb.validation.sql.ReadOnlyQueryValidator;
import mcpdb.validation.sql.SqlStatement;
import mcpdb.validation.sql.SqlSyntax;

/**
 * Takes a user's or a recorded statement through layer one and the masks to an engine's planner.
 */
final class SqlPlanning implements Planner {
  private static final Set<String> READS = Set.of("select", "with", "values", "table", "(");

  /** A statement as a read, before its placeholders are dealt with. */
  private record Draft(String replaces, Placeholders text, QueryShape shape) {}

  /** {@code statement} is as it was validated, before the masks. */
  private record Checked(Draft draft, SqlStatement statement) {}

  private final Lease lease;
  private final SqlReader reader;
  private final ReadOnlyQueryValidator validator;
  private final SqlPlanner engine;
  private final Explainer.Tables tables;
  private final IdentityHashMap<Plan, SqlPlanner.Subject> subjects = new IdentityHashMap<>();

  SqlPlanning(
      Lease lease,
      SqlReader reader,
      ReadOnlyQueryValidator validator,
      SqlPlanner engine,
      Explainer.Tables tables) {
    this.lease = lease;
    this.reader = reader;
    this.validator = validator;
    this.engine = engine;
    this.tables = tables;
  }

  @Override
  public Plan explain(String query, String table, boolean analyze) {
    Checked checked = check(draft(query));
    if (analyze && checked.draft().text().found()) {
      throw ToolException.invalid(
          "analyze runs the statement, which needs a value for each placeholder. Write them in, or leave analyze out.");
    }
    // The advice will need the tables, which can come with the definitions. They are read under the
    // call's own lease, and so stand first.
    reader.share(
        lease,
        List.of(
            new Deferred<>(lease, own -> tables.find(checked.draft().shape().tables().values())),
            new Deferred<>(lease, own -> reader.reach(own, checked.statement()))));
    return SqlEngineDriver.withOwnLimit(
        lease,
        checked.statement(),
        limited -> {
          SqlPlanner.Subject subject = subject(limited, checked);
          return finish(engine.explain(limited, subject, analyze), checked, subject);
        });
  }

  @Override
  public List<Optional<Plan>> explainEach(List<String> statements) {
    List<Optional<Draft>> drafts =
        statements.stream().map(sql -> Planner.attempt(() -> draft(sql))).toList();
    // One read of the catalog, and one of what the names reach, then serve all the statements.
    var unused =
        tables.find(
            drafts.stream()
                .flatMap(Optional::stream)
                .flatMap(draft -> draft.shape().tables().values().stream())
                .toList());
    Map<Integer, Checked> checked = new TreeMap<>();
    for (int i = 0; i < drafts.size(); i++) {
      int position = i;
      // Statements that share a round trip cannot each have settings of their own.
      drafts
          .get(i)
          .flatMap(draft -> Planner.attempt(() -> check(draft)))
          .filter(
              each ->
                  !engine.takesParameters() || each.statement().preamble().equals(Preamble.NONE))
          .ifPresent(each -> checked.put(position, each));
    }
    if (!checked.isEmpty()) {
      var ignored =
          Planner.attempt(
              () -> {
                reader.guarded(
                    lease, checked.values().stream().map(Checked::statement).toList(), List.of());
                return true;
              });
    }
    Map<Integer, SqlPlanner.Subject> ready = new TreeMap<>();
    checked.forEach(
        (position, each) ->
            Planner.attempt(() -> subject(lease, each))
                .ifPresent(subject -> ready.put(position, subject)));
    Iterator<Optional<Plan>> planned =
        engine.explainEach(lease, List.copyOf(ready.values())).iterator();
    List<Optional<Plan>> plans =
        new ArrayList<>(Collections.nCopies(statements.size(), Optional.empty()));
    ready.forEach(
        (position, subject) ->
            plans.set(
                position,
                planned
                    .next()
                    .map(plan -> finish(plan, requireNonNull(checked.get(position)), subject))));
    return plans;
  }

  private Draft draft(String sql) {
    SqlSyntax syntax = reader.dialect().syntax();
    EquivalentRead read = EquivalentRead.of(sql, syntax);
    Placeholders text = Placeholders.in(read.sql(), syntax);
    return new Draft(read.replaces(), text, text.shape());
  }

  private Checked check(Draft draft) {
    List<SqlStatement> statements =
        validator.validate(
            values(draft) == Plan.Values.STAND_INS
                ? draft.text().withStandIns(tables.find(draft.shape().tables().values()).values())
                : draft.text().sql());
    if (statements.size() > 1 || !statements.get(0).tokens().get(0).isAny(READS)) {
      throw ToolException.invalid("explain_query takes one SELECT, UPDATE or DELETE.");
    }
    return new Checked(draft, statements.get(0));
  }

  private Plan.Values values(Draft draft) {
    return !draft.text().found()
        ? Plan.Values.GIVEN
        : engine.takesParameters() ? Plan.Values.UNKNOWN : Plan.Values.STAND_INS;
  }

  private SqlPlanner.Subject subject(Lease within, Checked checked) {
    // Where a dialect needs no semicolon, only the validator tells the read from the settings in
    // front of it.
    QueryShape shape =
        checked.draft().shape().tables().isEmpty()
            ? QueryShapes.of(checked.statement())
            : checked.draft().shape();
    return new SqlPlanner.Subject(
        reader.mask(within, checked.statement(), true).statement(), shape);
  }

  private Plan finish(Plan plan, Checked checked, SqlPlanner.Subject subject) {
    List<String> notes = new ArrayList<>();
    Plan.Values values = values(checked.draft());
    if (!checked.draft().replaces().isEmpty()) {
      notes.add(Plan.notSent(checked.draft().replaces()));
    }
    notes.addAll(reader.reach(lease, checked.statement()).notes());
    Plan finished = plan.with(values, notes);
    subjects.put(finished, subject);
    return finished;
  }

  @Override
  public Optional<String> create(NewIndex index) {
    return engine.createIndex(new IndexWording(index, reader.dialect().syntax()));
  }

  @Override
  public Optional<String> whyUntried(NewIndex index) {
    return engine.whyUntried(index);
  }

  @Override
  public List<Outcome> tryOut(List<Trial> trials) {
    return engine.tryOut(lease, trials, plan -> requireNonNull(subjects.get(plan)));
  }

  @Override
  public boolean givesOrder(NewIndex index) {
    return engine.givesOrder(index);
  }
}
