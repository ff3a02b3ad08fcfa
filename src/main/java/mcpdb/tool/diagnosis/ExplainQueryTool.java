package mcpdb.tool.diagnosis;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import mcpdb.advice.Findings;
import mcpdb.advice.PlanAdvisor;
import mcpdb.advice.PlanText;
import mcpdb.connection.DriverProvider;
import mcpdb.connection.LeasedDriver;
import mcpdb.domain.catalog.CatalogRequest;
import mcpdb.domain.catalog.Table;
import mcpdb.domain.catalog.TableName;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.health.Finding;
import mcpdb.domain.plan.Plan;
import mcpdb.domain.plan.PlanNode;
import mcpdb.domain.plan.QueryShape;
import mcpdb.domain.text.Texts;
import mcpdb.driver.Explainer;
import mcpdb.driver.SqlDriver;
import mcpdb.schema.TableText;
import mcpdb.tool.Arguments;
import mcpdb.tool.DatabaseScopedTool;
import mcpdb.tool.Parameter;
import mcpdb.tool.Reply;
import mcpdb.tool.TableLookup;

/** {@code explain_query}. */
public final class ExplainQueryTool extends DatabaseScopedTool {
  private static final int MOST_FINDINGS = 8;

  public ExplainQueryTool(DriverProvider drivers) {
    super(
        drivers,
        "explain_query",
        "Explain a query",
        "Why a read is slow: its plan, findings, and the index that would help.",
        Parameter.required(
            "query",
            Parameter.Type.STRING,
            "SQL; or as JSON a MongoDB filter or pipeline, or a search body"),
        Parameter.optional(
            "table", Parameter.Type.STRING, "The collection or index of a JSON query"),
        Parameter.optional("analyze", Parameter.Type.BOOLEAN, "Run it, for actual rows and times"));
  }

  @Override
  protected Reply run(Arguments arguments, LeasedDriver db) {
    Explainer explainer = need(db, Explainer.class);
    String target = arguments.text("table");
    if (target.isEmpty() && !(explainer instanceof SqlDriver)) {
      throw ToolException.invalid("on " + db.engine().name() + ", explain_query needs table.");
    }
    boolean analyze = arguments.flag("analyze");
    Plan plan = explainer.explain(db.lease(), arguments.raw("query"), target, analyze);
    Map<String, Table> tables = tables(plan.shape(), db);
    List<Finding> findings = PlanAdvisor.advise(plan, tables, explainer::createIndex);
    List<String> lines = new ArrayList<>(Findings.lines(findings, MOST_FINDINGS));
    if (!lines.isEmpty()) {
      lines.add("");
    }
    lines.addAll(PlanText.lines(plan.roots()));
    TableText text = new TableText(db.driver()::quote);
    tables.values().stream().distinct().forEach(table -> lines.add(text.outline(table)));
    long problems = findings.stream().filter(Findings::isProblem).count();
    boolean scans =
        plan.roots().stream()
            .flatMap(PlanNode::flatten)
            .anyMatch(node -> node.has(PlanNode.Trait.FULL_SCAN));
    return report(
        lines,
        (problems == 0 ? "no problem found" : Texts.count(problems, "finding"))
            + (analyze ? "" : " · not run"),
        Stream.concat(
                plan.notes().stream(),
                scans ? unjudged(plan.shape(), tables).stream() : Stream.empty())
            .toList(),
        "explain a part of the query",
        db);
  }

  private static List<String> unjudged(QueryShape shape, Map<String, Table> tables) {
    if (shape.tables().isEmpty()) {
      return List.of("the statement's filters could not be parsed, so its scans were not judged");
    }
    return tables.values().stream().anyMatch(table -> table.kind().equals("view"))
        ? List.of("scans inside a view were not judged: explain its definition, with these filters")
        : List.of();
  }

  private static Map<String, Table> tables(QueryShape shape, LeasedDriver db) {
    Map<String, Table> tables = new LinkedHashMap<>();
    Map<TableName, Table> found =
        TableLookup.each(
            db,
            shape.tables().values(),
            Set.of(CatalogRequest.Part.COLUMNS, CatalogRequest.Part.INDEXES));
    shape.tables().forEach((key, name) -> tables.compute(key, (same, absent) -> found.get(name)));
    return tables;
  }
}
