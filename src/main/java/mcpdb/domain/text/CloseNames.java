package mcpdb.domain.text;

import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.text.similarity.DamerauLevenshteinDistance;

/** Finds the real names that a wrong one was probably meant to be. */
public final class CloseNames {
  private static final int MOST = 5;
  private static final int MOST_LISTED = 30;
  private static final int FAR = Integer.MAX_VALUE;

  private static final Pattern HINT = Pattern.compile("(?<=\\. |\n)(?:Closest|Known): .*");

  private CloseNames() {}

  /**
   * The candidates that are close, best first. Letter case, underscores and a dotted prefix count
   * least.
   */
  public static List<String> closest(String wrong, Collection<String> candidates) {
    String wanted = fold(wrong);
    DamerauLevenshteinDistance edits =
        new DamerauLevenshteinDistance(Math.min(4, 1 + lastPart(wanted).length() / 4));
    Map<String, Integer> distances = new LinkedHashMap<>();
    for (String candidate : candidates) {
      String name = fold(candidate);
      int distance =
          name.equals(wanted)
              ? 0
              : Math.min(
                  distance(wanted, name, edits), distance(lastPart(wanted), lastPart(name), edits));
      if (distance != FAR) {
        distances.put(candidate, distance);
      }
    }
    int best = distances.values().stream().min(Comparator.naturalOrder()).orElse(0);
    return distances.entrySet().stream()
        .filter(entry -> entry.getValue() <= best + 2)
        .sorted(
            Map.Entry.<String, Integer>comparingByValue()
                .thenComparingInt(entry -> Math.abs(entry.getKey().length() - wrong.length())))
        .limit(MOST)
        .map(Map.Entry::getKey)
        .toList();
  }

  /** "Closest: a, b." or empty. */
  public static String hint(String wrong, Collection<String> candidates) {
    List<String> closest = closest(wrong, candidates);
    return closest.isEmpty() ? "" : "Closest: " + String.join(", ", closest) + ".";
  }

  /** The hint, or else the candidates themselves. */
  public static String hintOrAll(String wrong, Collection<String> candidates) {
    String hint = hint(wrong, candidates);
    if (!hint.isEmpty() || candidates.isEmpty()) {
      return hint;
    }
    return "Known: " + Texts.some(candidates, MOST_LISTED) + ".";
  }

  /**
   * Applies a mask to all of a message but its hints. They hold only names that any listing shows,
   * and masking one would reveal that it is a password.
   */
  public static String aroundHints(String message, UnaryOperator<String> mask) {
    StringBuilder text = new StringBuilder();
    int from = 0;
    for (Matcher hint = HINT.matcher(message); hint.find(); from = hint.end()) {
      text.append(mask.apply(message.substring(from, hint.start()))).append(hint.group());
    }
    return text + mask.apply(message.substring(from));
  }

  private static int distance(String wanted, String name, DamerauLevenshteinDistance edits) {
    int count = edits.apply(wanted, name);
    boolean contained =
        Math.min(wanted.length(), name.length()) >= 3
            && (name.contains(wanted) || wanted.contains(name));
    return Math.min(
        count >= 0 && count < wanted.length() ? 1 + 2 * count : FAR, contained ? 6 : FAR);
  }

  private static String fold(String name) {
    return name.toLowerCase(Locale.ROOT).replace("_", "").replace("\"", "").replace("`", "");
  }

  private static String lastPart(String name) {
    return name.substring(name.lastIndexOf('.') + 1);
  }
}
