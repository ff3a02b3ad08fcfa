package mcpdb.tool.diagnosis;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import mcpdb.advice.Findings;
import mcpdb.advice.PlanAdvisor;
import mcpdb.advice.PlanText;
import mcpdb.connection.DriverProvider;
import mcpdb.connection.LeasedDriver;
import mcpdb.domain.call.Lease;
import mcpdb.domain.catalog.Table;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.health.StatementLoad;
import mcpdb.domain.plan.Plan;
import mcpdb.domain.text.Texts;
import mcpdb.driver.Explainer;
import mcpdb.driver.Planner;
import mcpdb.schema.TableText;
import mcpdb.tool.Arguments;
import mcpdb.tool.DatabaseScopedTool;
import mcpdb.tool.Parameter;
import mcpdb.tool.Reply;

/** {@code explain_query}. */
public final class ExplainQueryTool extends DatabaseScopedTool {
  private static final int MOST_FINDINGS = 8;

  public ExplainQueryTool(DriverProvider drivers) {
    super(
        drivers,
        "explain_query",
        "Explain a query",
        "Why a statement is slow: its plan, findings, and the index that would help.",
        Parameter.optional(
            "query",
            Parameter.Type.STRING,
            "SQL, also with placeholders; an UPDATE or DELETE is planned as a read. Or as JSON a MongoDB command, filter or pipeline, or a search body"),
        Parameter.optional(
            "query_id", Parameter.Type.STRING, "In place of query: an id from diagnose"),
        Parameter.optional(
            "table", Parameter.Type.STRING, "The collection or index of a JSON query"),
        Parameter.optional("analyze", Parameter.Type.BOOLEAN, "Run it, for actual rows and times"));
  }

  @Override
  protected boolean echoesOthers() {
    return true;
  }

  @Override
  protected Reply run(Arguments arguments, LeasedDriver db) {
    Explainer explainer = need(db, Explainer.class);
    String id = arguments.text("query_id").replaceFirst("^query_id=", "");
    if (id.isEmpty() == arguments.raw("query").isBlank()) {
      throw ToolException.invalid("explain_query takes either query or query_id.");
    }
    Optional<StatementLoad> load = id.isEmpty() ? Optional.empty() : Optional.of(recorded(id, db));
    String query = load.map(StatementLoad::statement).orElse(arguments.raw("query"));
    boolean analyze = arguments.flag("analyze");
    PlanTables catalog = new PlanTables(db, query);
    Planner planner = explainer.planner(db.lease(), catalog);
    Plan plan = planner.explain(query, arguments.text("table"), analyze);
    Map<String, Table> tables = catalog.of(plan.shape());
    PlanAdvisor.Advice advice = PlanAdvisor.advise(plan, tables, planner, load);
    List<String> lines = new ArrayList<>(Findings.lines(advice.findings(), MOST_FINDINGS));
    if (!lines.isEmpty()) {
      lines.add("");
    }
    if (!id.isEmpty()) {
      lines.add("statement: " + Texts.brief(query, 2000));
    }
    lines.addAll(PlanText.lines(plan.roots()));
    TableText text = new TableText(db.driver()::quote);
    tables.values().stream().distinct().forEach(table -> lines.add(text.outline(table)));

    return report(
        lines,
        advice.verdict() + (analyze ? "" : " · not run"),
        advice.notes(),
        "explain a part of the query",
        db);
  }

  /** The record of another client's statement. Only a diagnosis reads one as the masks allow. */
  private static StatementLoad recorded(String id, LeasedDriver db) {
    return db.lease()
        .call()
        .lease(
            db.limits(),
            Lease.Purpose.DIAGNOSIS,
            lease -> db.driver().diagnostics().statement(lease, id))
        .filter(load -> !WorkloadAdvice.namesHidden(load, db))
        .orElseThrow(
            () ->
                ToolException.notFound(
                    db.label()
                        + " has no record of a statement with the id "
                        + Texts.brief(id, 80)
                        + ". diagnose with topic slow_queries lists the ids."));
  }
}
