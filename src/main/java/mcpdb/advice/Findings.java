package mcpdb.advice;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import mcpdb.domain.health.Finding;
import mcpdb.domain.text.Texts;

/** Words findings. */
public final class Findings {
  private static final Pattern CREATES_INDEX = Pattern.compile("CREATE INDEX |\\.createIndex\\(");

  private Findings() {}

  /**
   * Worst first, and at most {@code most} of them, though never without those that say what went
   * unchecked.
   */
  public static List<String> lines(List<Finding> findings, int most) {
    List<String> lines = new ArrayList<>();
    Set<String> created = new HashSet<>();
    int shown = 0;
    int hidden = 0;
    for (Finding finding :
        merged(findings).stream().sorted(Comparator.comparing(Finding::severity)).toList()) {
      if (finding.severity() != Finding.Severity.UNCHECKED && shown++ >= most) {
        hidden++;
        continue;
      }
      lines.add(prefix(finding.severity()) + finding.text());
      // A statement that is pasted twice fails the second time.
      String step =
          finding
              .nextStep()
              .lines()
              .filter(line -> !CREATES_INDEX.matcher(line).find() || created.add(line))
              .collect(joining("\n"));
      if (!step.isEmpty()) {
        lines.add(isStatement(step) ? step : "Next: " + step);
      }
      if (step.lines().count() < finding.nextStep().lines().count()) {
        lines.add("The statement for its index is above.");
      }
    }
    if (hidden > 0) {
      lines.add("and " + Texts.count(hidden, "lesser finding"));
    }
    return lines;
  }

  /** Checks that one grant would allow, or that failed for one reason, share a line. */
  private static List<Finding> merged(List<Finding> findings) {
    Function<Finding, Object> key =
        finding ->
            finding.severity() != Finding.Severity.UNCHECKED || !finding.text().contains(": ")
                ? finding
                : finding.nextStep().isEmpty() ? part(finding, 1) : finding.nextStep();
    return findings.stream()
        .distinct()
        .collect(Collectors.groupingBy(key, LinkedHashMap::new, Collectors.toList()))
        .values()
        .stream()
        .map(
            same ->
                same.size() == 1
                    ? same.get(0)
                    : Finding.unchecked(
                        same.stream().map(each -> part(each, 0)).distinct().collect(joining(", "))
                            + ": "
                            + part(same.get(0), 1),
                        same.get(0).nextStep()))
        .toList();
  }

  private static String part(Finding unchecked, int subjectOrReason) {
    return unchecked.text().split(": ", 2)[subjectOrReason];
  }

  public static boolean isProblem(Finding finding) {
    return finding.severity().compareTo(Finding.Severity.WARNING) <= 0;
  }

  private static boolean isStatement(String step) {
    return step.matches("(?s)[A-Z]{3,}( .*)?;|db\\..*");
  }

  private static String prefix(Finding.Severity severity) {
    return switch (severity) {
      case CRITICAL -> "CRITICAL: ";
      case WARNING -> "WARNING: ";
      case UNCHECKED -> "NOT CHECKED: ";
      case NOTICE, ABSENT, INFO -> "";
    };
  }
}
