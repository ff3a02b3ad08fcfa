package mcpdb.tool.diagnosis;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import mcpdb.advice.WorkloadAdvisor;
import mcpdb.connection.LeasedDriver;
import mcpdb.domain.error.ErrorKind;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.health.Finding;
import mcpdb.domain.health.StatementLoad;
import mcpdb.domain.plan.Plan;
import mcpdb.domain.plan.PlanNode;
import mcpdb.domain.text.Texts;
import mcpdb.driver.Explainer;
import mcpdb.driver.Planner;
import mcpdb.tool.HiddenNames;

/** The indexes that would help the busiest statements most. */
final class WorkloadAdvice {
  private static final int MOST_STATEMENTS = 30;

  /** What has no plan, or none that an index could improve. */
  private static final Pattern NO_LOOKUP =
      Pattern.compile(
          "(?is)\\s*(\\{\"(insert|create\\w*|drop\\w*)\"|(insert|begin|start|commit|rollback|savepoint|release|set|show|create|alter|drop|grant|analyze|vacuum|copy|load|explain|use)\\b).*");

  private WorkloadAdvice() {}

  /** {@code top} has the statements with the most time first. None of them is run. */
  static List<Finding> findings(LeasedDriver db, List<StatementLoad> top) {
    List<StatementLoad> loads =
        top.stream()
            .filter(
                load ->
                    load.totalMillis() > 0
                        && !NO_LOOKUP.matcher(load.statement()).matches()
                        && !namesHidden(load, db))
            .limit(MOST_STATEMENTS)
            .toList();
    if (!(db.driver() instanceof Explainer explainer) || !db.driver().diagnostics().hasIndexes()) {
      return List.of();
    }
    if (loads.isEmpty()) {
      return List.of(
          Finding.info(
              "missing indexes were not sought, as no recorded statement is known (see topic slow_queries); explain_query advises on one"));
    }
    List<String> statements = loads.stream().map(StatementLoad::statement).toList();
    PlanTables tables = new PlanTables(db, String.join("\n", statements));
    Planner planner = explainer.planner(db.lease(), tables);
    try {
      List<Optional<Plan>> plans = planner.explainEach(statements);
      return plans.isEmpty() ? List.of() : judge(loads, plans, tables, planner);
    } catch (ToolException e) {
      if (e.kind() == ErrorKind.CANNOT_CONNECT || db.lease().isStopped()) {
        throw e;
      }
      return List.of(Finding.unchecked("missing indexes: " + e.getMessage(), ""));
    }
  }

  static boolean namesHidden(StatementLoad load, LeasedDriver db) {
    return !HiddenNames.blank(load.statement(), db.lease().masks(), "").equals(load.statement());
  }

  private static List<Finding> judge(
      List<StatementLoad> loads, List<Optional<Plan>> plans, PlanTables tables, Planner planner) {
    var unused =
        tables.find(
            plans.stream()
                .flatMap(Optional::stream)
                .flatMap(plan -> plan.shape().tables().values().stream())
                .toList());
    List<WorkloadAdvisor.Planned> planned = new ArrayList<>();
    List<String> left = new ArrayList<>();
    for (int i = 0; i < loads.size(); i++) {
      StatementLoad load = loads.get(i);
      plans
          .get(i)
          .filter(plan -> canBeJudged(plan, tables))
          .ifPresentOrElse(
              plan -> planned.add(new WorkloadAdvisor.Planned(load, plan, tables.of(plan.shape()))),
              () -> left.add(WorkloadAdvisor.name(load)));
    }
    List<Finding> findings = new ArrayList<>(WorkloadAdvisor.advise(planned, planner));
    findings.add(
        Finding.info(
            "missing indexes were sought in the plans of "
                + planned.size()
                + " of the "
                + Texts.count(loads.size(), "busiest statement")
                + Texts.part("; explain_query says why not for ", Texts.some(left, 5))));
    return findings;
  }

  private static boolean canBeJudged(Plan plan, PlanTables tables) {
    boolean opaque =
        plan.shape().tables().isEmpty()
            || tables.of(plan.shape()).values().stream()
                .allMatch(table -> table.kind().equals("view"));
    return plan.steps()
        .noneMatch(
            step ->
                step.has(PlanNode.Trait.NO_ROWS) || (opaque && step.has(PlanNode.Trait.FULL_SCAN)));
  }
}
