package mcpdb.advice;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import mcpdb.domain.health.Finding;
import mcpdb.domain.text.Texts;

/** Words findings. */
public final class Findings {
  private Findings() {}

  /**
   * Worst first, and at most {@code most} of them, though never without those that say what went
   * unchecked.
   */
  public static List<String> lines(List<Finding> findings, int most) {
    List<String> lines = new ArrayList<>();
    int shown = 0;
    int hidden = 0;
    for (Finding finding :
        findings.stream().distinct().sorted(Comparator.comparing(Finding::severity)).toList()) {
      if (finding.severity() != Finding.Severity.UNCHECKED && shown++ >= most) {
        hidden++;
        continue;
      }
      lines.add(prefix(finding.severity()) + finding.text());
      if (!finding.nextStep().isEmpty()) {
        lines.add(
            isStatement(finding.nextStep()) ? finding.nextStep() : "Next: " + finding.nextStep());
      }
    }
    if (hidden > 0) {
      lines.add("and " + Texts.count(hidden, "lesser finding"));
    }
    return lines;
  }

  public static boolean isProblem(Finding finding) {
    return finding.severity().compareTo(Finding.Severity.WARNING) <= 0;
  }

  private static boolean isStatement(String step) {
    return step.matches("(?s)[A-Z]{3,} .*;|db\\..*");
  }

  private static String prefix(Finding.Severity severity) {
    return switch (severity) {
      case CRITICAL -> "CRITICAL: ";
      case WARNING -> "WARNING: ";
      case UNCHECKED -> "NOT CHECKED: ";
      case ABSENT, INFO -> "";
    };
  }
}
