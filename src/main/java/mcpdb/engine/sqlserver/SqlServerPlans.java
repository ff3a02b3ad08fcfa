package mcpdb.engine.sqlserver;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.xml.XMLConstants;
import javax.xml.parsers.DocumentBuilder;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.health.Finding;
import mcpdb.domain.plan.Plan;
import mcpdb.domain.plan.PlanNode;
import mcpdb.domain.plan.QueryShape;
import mcpdb.domain.text.Texts;
import org.w3c.dom.Element;
import org.w3c.dom.Node;
import org.xml.sax.InputSource;
import org.xml.sax.SAXException;
import org.xml.sax.helpers.DefaultHandler;

/** Reads showplan XML. */
final class SqlServerPlans {
  private static final Pattern BRACKETED = Pattern.compile("\\[((?:[^]]|]])*+)]");

  /** The database and schema in front of a table's column, or all three in front of its alias. */
  private static final Pattern QUALIFIERS =
      Pattern.compile(
          "(?:\\[[^]]*+]\\.){3}\\[[^]]*+] as |(?:\\[[^]]*+]\\.){2}(?=\\[[^]]*+]\\.\\[)");

  private static final Map<String, String> COMPARISONS =
      Map.of("EQ", "=", "GT", ">", "GE", ">=", "LT", "<", "LE", "<=", "NE", "<>");
  private static final Set<String> SCANS =
      Set.of("Table Scan", "Index Scan", "Clustered Index Scan");

  /**
   * Steps that only name expressions or pass rows between threads. Their input takes their place.
   */
  private static final Set<String> PLUMBING = Set.of("Compute Scalar", "Parallelism");

  private SqlServerPlans() {}

  static Plan read(String xml, QueryShape shape) {
    Optional<Element> plan = within(parse(xml), "QueryPlan").findFirst();
    if (plan.isEmpty()) {
      return new Plan(
          List.of(new PlanNode("Constant", "", "", "", -1, -1, -1, -1, Set.of(), List.of())),
          shape,
          List.of());
    }
    return new Plan(
        steps(plan.get()),
        shape,
        Stream.concat(conversions(plan.get()), missingIndexes(plan.get(), shape)).toList());
  }

  private static Element parse(String xml) {
    try {
      DocumentBuilderFactory factory = DocumentBuilderFactory.newDefaultInstance();
      factory.setFeature(XMLConstants.FEATURE_SECURE_PROCESSING, true);
      factory.setFeature("http://apache.org/xml/features/disallow-doctype-decl", true);
      factory.setAttribute("jdk.xml.maxElementDepth", "600");
      DocumentBuilder builder = factory.newDocumentBuilder();
      builder.setErrorHandler(new DefaultHandler());
      return builder.parse(new InputSource(new StringReader(xml))).getDocumentElement();
    } catch (ParserConfigurationException | SAXException | IOException e) {
      throw ToolException.failed("the server's plan cannot be read: " + e.getMessage());
    }
  }

  private static List<PlanNode> steps(Element parent) {
    return within(parent, "RelOp")
        .flatMap(
            step ->
                PLUMBING.contains(step.getAttribute("PhysicalOp"))
                    ? steps(step).stream()
                    : Stream.of(node(step)))
        .toList();
  }

  private static PlanNode node(Element step) {
    List<Element> threads = within(step, "RunTimeCountersPerThread").toList();
    double executions = figures(threads, "ActualExecutions").sum();
    // The threads of a parallel step share one execution, unless it is repeated for each outer row.
    boolean repeated =
        figure(step, "EstimateRebinds") + figure(step, "EstimateRewinds") > 0
            || figures(threads, "ActualExecutions").anyMatch(count -> count > 1);
    double loops = repeated ? executions : Math.min(1, executions);
    Optional<Element> object = within(step, "Object").findFirst();
    return new PlanNode(
        operation(step),
        object
            .map(
                table -> plain(table.getAttribute(table.hasAttribute("Alias") ? "Alias" : "Table")))
            .orElse(""),
        object.map(table -> plain(table.getAttribute("Index"))).orElse(""),
        detail(step),
        figure(step, "EstimateRows"),
        loops > 0 ? figures(threads, "ActualRows").sum() / loops : -1,
        threads.isEmpty() ? -1 : loops,
        figures(threads, "ActualElapsedms").max().orElse(-1),
        traits(step),
        steps(step));
  }

  private static String operation(Element step) {
    String physical = step.getAttribute("PhysicalOp");
    String logical = step.getAttribute("LogicalOp");
    if (within(step, "IndexScan").anyMatch(scan -> isSet(scan, "Lookup"))
        && !physical.startsWith("RID")) {
      return "Key Lookup";
    }
    return logical.contains(physical)
        ? logical
        : physical.contains(logical) || logical.equals("Inner Join")
            ? physical
            : physical + " " + logical;
  }

  private static String detail(Element step) {
    return Stream.of(
            part(
                "on ",
                " AND ",
                within(step, "Prefix", "StartRange", "EndRange").flatMap(SqlServerPlans::range)),
            part(
                "on ",
                " AND ",
                pairs(columns(step, "HashKeysBuild"), "=", columns(step, "HashKeysProbe"))),
            part("on ", " AND ", within(step, "Residual").flatMap(SqlServerPlans::expressions)),
            part(
                "filter ", " AND ", within(step, "Predicate").flatMap(SqlServerPlans::expressions)),
            part(
                "by ",
                ", ",
                within(step, "OrderByColumn")
                    .flatMap(
                        key ->
                            names(key)
                                .map(name -> name + (isSet(key, "Ascending") ? "" : " DESC")))),
            part("by ", ", ", columns(step, "GroupBy").stream()))
        .filter(text -> !text.isEmpty())
        .collect(joining("; "));
  }

  private static String part(String lead, String separator, Stream<String> items) {
    String text = items.distinct().collect(joining(separator));
    return text.isEmpty() ? "" : lead + text;
  }

  private static Stream<String> range(Element range) {
    String type = range.getAttribute("ScanType");
    return pairs(
        columns(range, "RangeColumns"),
        COMPARISONS.getOrDefault(type, " " + type + " "),
        within(range, "RangeExpressions").flatMap(SqlServerPlans::expressions).toList());
  }

  private static Stream<String> pairs(List<String> left, String operator, List<String> right) {
    return IntStream.range(0, Math.min(left.size(), right.size()))
        .mapToObj(i -> left.get(i) + operator + right.get(i));
  }

  private static List<String> columns(Element parent, String list) {
    return within(parent, list).flatMap(SqlServerPlans::names).toList();
  }

  private static Stream<String> names(Element parent) {
    return within(parent, "ColumnReference").map(column -> plain(column.getAttribute("Column")));
  }

  private static Stream<String> expressions(Element parent) {
    return within(parent, "ScalarOperator")
        .map(value -> plain(value.getAttribute("ScalarString")))
        .filter(text -> !text.isEmpty());
  }

  private static Set<PlanNode.Trait> traits(Element step) {
    String physical = step.getAttribute("PhysicalOp");
    String logical = step.getAttribute("LogicalOp");
    Set<PlanNode.Trait> traits = EnumSet.noneOf(PlanNode.Trait.class);
    if (SCANS.contains(physical)) {
      traits.add(PlanNode.Trait.FULL_SCAN);
    }
    if (physical.equals("Sort")) {
      traits.add(PlanNode.Trait.SORT);
    }
    if (physical.equals("Top")
        || physical.equals("Merge Join")
        || logical.equals("TopN Sort")
        || logical.contains("Semi")) {
      traits.add(PlanNode.Trait.LIMIT);
    }
    if (within(step, "SpillToTempDb").findAny().isPresent()) {
      traits.add(PlanNode.Trait.SPILL);
    }
    if (within(step, "Warnings").anyMatch(warnings -> isSet(warnings, "NoJoinPredicate"))) {
      traits.add(PlanNode.Trait.CROSS_JOIN);
    }
    return traits;
  }

  private static Stream<Finding> conversions(Element plan) {
    return within(plan, "PlanAffectingConvert")
        .filter(warning -> warning.getAttribute("ConvertIssue").equals("Seek Plan"))
        .map(warning -> plain(warning.getAttribute("Expression")))
        .filter(expression -> expression.contains("CONVERT_IMPLICIT"))
        .map(
            expression ->
                Finding.warning(
                    "an implicit conversion keeps an index from being searched, in "
                        + Texts.brief(expression, 200),
                    "Give the value the column's own type: for a varchar column, '…' without N."));
  }

  /**
   * The optimizer's wishes for tables that the statement does not show, as behind a view. The
   * others get the common advice.
   */
  private static Stream<Finding> missingIndexes(Element plan, QueryShape shape) {
    return within(plan, "MissingIndex")
        .filter(
            index ->
                shape.tables().values().stream()
                    .noneMatch(
                        table -> table.name().equalsIgnoreCase(plain(index.getAttribute("Table")))))
        .map(
            index -> {
              String table = plain(index.getAttribute("Table"));
              List<String> keys =
                  within(index, "ColumnGroup")
                      .filter(group -> !group.getAttribute("Usage").equals("INCLUDE"))
                      .flatMap(group -> within(group, "Column"))
                      .map(column -> column.getAttribute("Name"))
                      .toList();
              String name = table + "_" + plain(keys.isEmpty() ? "" : keys.get(0)) + "_idx";
              return Finding.warning(
                  "the optimizer expects an index on "
                      + table
                      + " to save "
                      + Texts.percent(figure((Element) index.getParentNode(), "Impact") / 100)
                      + " of the cost",
                  "CREATE INDEX "
                      + SqlServerSyntax.SYNTAX.quote(name)
                      + " ON "
                      + index.getAttribute("Schema")
                      + "."
                      + index.getAttribute("Table")
                      + " ("
                      + String.join(", ", keys)
                      + ");");
            });
  }

  /**
   * The outermost elements of these names under {@code parent}, short of those that belong to a
   * step below it.
   */
  private static Stream<Element> within(Element parent, String... names) {
    List<String> wanted = List.of(names);
    List<Element> found = new ArrayList<>();
    for (Node child = parent.getFirstChild(); child != null; child = child.getNextSibling()) {
      if (child instanceof Element element) {
        if (wanted.contains(element.getTagName())) {
          found.add(element);
        } else if (!element.getTagName().equals("RelOp")) {
          found.addAll(within(element, names).toList());
        }
      }
    }
    return found.stream();
  }

  private static String plain(String text) {
    return BRACKETED
        .matcher(QUALIFIERS.matcher(text).replaceAll(""))
        .replaceAll(name -> Matcher.quoteReplacement(name.group(1).replace("]]", "]")));
  }

  private static boolean isSet(Element element, String attribute) {
    return Set.of("1", "true").contains(element.getAttribute(attribute));
  }

  private static double figure(Element element, String attribute) {
    return element.hasAttribute(attribute)
        ? Double.parseDouble(element.getAttribute(attribute))
        : -1;
  }

  private static DoubleStream figures(List<Element> elements, String attribute) {
    return elements.stream()
        .mapToDouble(element -> figure(element, attribute))
        .filter(value -> value >= 0);
  }
}
