package mcpdb.engine.sqlserver;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.StringReader;
import java.util.ArrayList;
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
import mcpdb.domain.catalog.TableName;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.health.Finding;
import mcpdb.domain.plan.Plan;
import mcpdb.domain.plan.PlanNode;
import mcpdb.domain.plan.PlanNode.Trait;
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
      return new Plan(List.of(PlanNode.of("Constant").build(List.of())), shape, List.of());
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
    String physical = step.getAttribute("PhysicalOp");
    String logical = step.getAttribute("LogicalOp");
    PlanNode.Builder node =
        PlanNode.of(operation(step, physical, logical))
            .detail(detail(step))
            .estimated(figure(step, "EstimateRows"))
            .trait(Trait.FULL_SCAN, SCANS.contains(physical))
            .trait(Trait.SORT, physical.equals("Sort"))
            .trait(
                Trait.LIMIT,
                physical.matches("Top|Merge Join") || logical.matches("TopN Sort|.*Semi.*"))
            .trait(Trait.SPILL, within(step, "SpillToTempDb").findAny().isPresent())
            .trait(
                Trait.CROSS_JOIN,
                within(step, "Warnings").anyMatch(each -> isSet(each, "NoJoinPredicate")));
    for (Element table : within(step, "Object").limit(1).toList()) {
      node.reads(
          plain(table, table.hasAttribute("Alias") ? "Alias" : "Table"), plain(table, "Index"));
    }
    double read = figures(threads, "ActualRowsRead").sum();
    node.examined(loops > 0 && read > 0 ? read / loops : figure(step, "EstimatedRowsRead"))
        .trait(Trait.REPEATED, repeated);
    if (loops > 0) {
      node.actual(
          figures(threads, "ActualRows").sum() / loops,
          loops,
          figures(threads, "ActualElapsedms").max().orElse(-1));
    }
    return node.build(steps(step));
  }

  private static String operation(Element step, String physical, String logical) {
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

  private static String[] detail(Element step) {
    return new String[] {
      all("on ", within(step, "Prefix", "StartRange", "EndRange").flatMap(SqlServerPlans::range)),
      all("on ", pairs(columns(step, "HashKeysBuild"), "=", columns(step, "HashKeysProbe"))),
      all("on ", expressions(step, "Residual")),
      all("filter ", expressions(step, "Predicate")),
      by(within(step, "OrderByColumn").flatMap(SqlServerPlans::sortKey)),
      by(columns(step, "GroupBy").stream())
    };
  }

  private static String all(String lead, Stream<String> conditions) {
    return Texts.part(lead, conditions.distinct().collect(joining(" AND ")));
  }

  private static String by(Stream<String> keys) {
    return Texts.part("by ", keys.distinct().collect(joining(", ")));
  }

  private static Stream<String> sortKey(Element key) {
    return names(key).map(name -> name + (isSet(key, "Ascending") ? "" : " DESC"));
  }

  private static Stream<String> range(Element range) {
    String type = range.getAttribute("ScanType");
    return pairs(
        columns(range, "RangeColumns"),
        COMPARISONS.getOrDefault(type, " " + type + " "),
        expressions(range, "RangeExpressions").toList());
  }

  private static Stream<String> pairs(List<String> left, String operator, List<String> right) {
    return IntStream.range(0, Math.min(left.size(), right.size()))
        .mapToObj(i -> left.get(i) + operator + right.get(i));
  }

  private static List<String> columns(Element parent, String list) {
    return within(parent, list).flatMap(SqlServerPlans::names).toList();
  }

  private static Stream<String> names(Element parent) {
    return within(parent, "ColumnReference").map(column -> plain(column, "Column"));
  }

  private static Stream<String> expressions(Element parent, String list) {
    return within(parent, list)
        .flatMap(found -> within(found, "ScalarOperator"))
        .map(value -> plain(value, "ScalarString"))
        .filter(text -> !text.isEmpty());
  }

  private static Stream<Finding> conversions(Element plan) {
    return within(plan, "PlanAffectingConvert")
        .filter(warning -> warning.getAttribute("ConvertIssue").equals("Seek Plan"))
        .map(warning -> plain(warning, "Expression"))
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
                    .map(TableName::name)
                    .noneMatch(plain(index, "Table")::equalsIgnoreCase))
        .map(SqlServerPlans::missingIndex);
  }

  private static Finding missingIndex(Element index) {
    String table = plain(index, "Table");
    List<String> keys =
        within(index, "ColumnGroup")
            .filter(group -> !group.getAttribute("Usage").equals("INCLUDE"))
            .flatMap(group -> within(group, "Column"))
            .map(column -> column.getAttribute("Name"))
            .toList();
    String name =
        SqlServerSyntax.SYNTAX.quote(
            table + "_" + plain(keys.isEmpty() ? "" : keys.get(0)) + "_idx");
    String saved = Texts.percent(figure((Element) index.getParentNode(), "Impact") / 100);
    String qualified = index.getAttribute("Schema") + "." + index.getAttribute("Table");
    return Finding.warning(
        "the optimizer expects an index on " + table + " to save " + saved + " of the cost",
        SqlServerPlanner.online(
            "CREATE INDEX " + name + " ON " + qualified + " (" + String.join(", ", keys) + ")"));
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

  private static String plain(Element element, String attribute) {
    return plain(element.getAttribute(attribute));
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
