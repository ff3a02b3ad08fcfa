package mcpdb.engine.mysql;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import mcpdb.domain.plan.PlanNode;
import mcpdb.domain.plan.PlanNode.Trait;
import org.jspecify.annotations.Nullable;

/** Reads the tree form of MySQL's plans, the only one that EXPLAIN ANALYZE has on every version. */
final class MysqlPlans {
  private static final String NUMBER = "\\d[\\d.]*+(?:e[+-]?\\d++)?";
  private static final Pattern LINE =
      Pattern.compile(
          ("(?<indent> *)-> (?<text>.*?)(?: +\\((?:cost=\\S+ )?rows=(?<estimate>#)\\))?"
                  + "(?: +\\(actual time=\\S*?\\.\\.(?<millis>#) rows=(?<rows>#) loops=(?<loops>#)\\)| +\\(never executed\\))?")
              .replace("#", NUMBER));

  private static final Pattern ACCESS =
      Pattern.compile(
          "([\\w -]*?(?:scan|lookup|search|Constant row)(?: for \\w+)?(?: \\(\\w+\\))?) (?:on|from) (.+?)(?: using (\\S+?),?)?(?: ((?:over |\\(|with ).*))?");

  private final Deque<Matcher> lines = new ArrayDeque<>();

  private MysqlPlans() {}

  static List<PlanNode> roots(String tree) {
    MysqlPlans plans = new MysqlPlans();
    for (String text : tree.split("\n", -1)) {
      Matcher line = LINE.matcher(text);
      if (line.matches()) {
        plans.lines.add(line);
      }
    }
    return plans.below(-1);
  }

  private static double figure(@Nullable String text) {
    return text == null ? -1 : Double.parseDouble(text);
  }

  private List<PlanNode> below(int indent) {
    List<PlanNode> nodes = new ArrayList<>();
    while (!lines.isEmpty() && lines.getFirst().group("indent").length() > indent) {
      Matcher line = lines.removeFirst();
      nodes.add(node(line, below(line.group("indent").length())));
    }
    return nodes;
  }

  private static PlanNode node(Matcher line, List<PlanNode> children) {
    String text = line.group("text").replace("`", "");
    if (text.startsWith("Filter: ") && !children.isEmpty()) {
      // A filter is part of the step below it. What it keeps is a fixed guess, such as a tenth for
      // any equality.
      PlanNode input = children.get(0);
      PlanNode.Builder filtered =
          step(input.operation(), line)
              .reads(input.relation(), input.index())
              .detail((input.detail() + " filter " + text.substring("Filter: ".length())).strip());
      filtered.examined(input.actualRows() >= 0 ? input.actualRows() : input.estimatedRows());
      input.traits().forEach(trait -> filtered.trait(trait, trait != Trait.CROSS_JOIN));
      return filtered.build(
          Stream.concat(input.children().stream(), children.stream().skip(1)).toList());
    }
    double estimate = figure(line.group("estimate"));
    Matcher access = ACCESS.matcher(text);
    if (access.matches()) {
      return step(access.group(1), line)
          .reads(access.group(2), requireNonNullElse(access.group(3), ""))
          .detail(requireNonNullElse(access.group(4), ""))
          .estimated(children.isEmpty() ? estimate : -1)
          .trait(
              Trait.FULL_SCAN,
              access.group(1).matches("Table scan|(Covering i|I)ndex scan") && children.isEmpty())
          .build(children);
    }
    String[] parts = text.split(": | (?=\\()", 2);
    String operation = parts[0];
    String detail = parts.length > 1 ? parts[1] : "";
    // The number of groups is a guess too, and so is whatever rests on a guess.
    boolean guessed =
        operation.matches("(?i).*(group|aggregate|deduplication|duplicates).*")
            || children.stream()
                .anyMatch(child -> child.estimatedRows() < 0 && !child.operation().equals("Hash"))
            || children.stream()
                .flatMap(PlanNode::flatten)
                .anyMatch(child -> child.detail().contains("filter ("));
    return step(operation, line)
        .detail(detail)
        .estimated(guessed ? -1 : estimate)
        .trait(Trait.NO_ROWS, operation.equals("Zero rows"))
        .trait(Trait.SORT, operation.startsWith("Sort"))
        .trait(Trait.LIMIT, operation.matches("Limit.*|Select #.*|.*(semi|anti)join"))
        .trait(
            Trait.CROSS_JOIN,
            detail.equals("(no condition)") && !operation.matches(".*(semi|anti)join"))
        .build(children);
  }

  private static PlanNode.Builder step(String operation, Matcher line) {
    double loops = figure(line.group("loops"));
    return PlanNode.of(operation)
        .actual(
            figure(line.group("rows")),
            loops,
            loops < 0 ? -1 : figure(line.group("millis")) * loops);
  }
}
