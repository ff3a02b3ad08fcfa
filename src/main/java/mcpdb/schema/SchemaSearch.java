package mcpdb.schema;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import mcpdb.domain.catalog.Column;
import mcpdb.domain.catalog.Table;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.text.Words;
import org.jspecify.annotations.Nullable;

/** Ranks tables and columns by how well their names and comments match a phrase. */
public final class SchemaSearch {
  private static final int MAX_TERMS = 40;

  private static final Set<String> FILLERS =
      Set.of(
          "the", "a", "an", "of", "for", "and", "or", "in", "to", "with", "by", "table", "column");

  /** Hits below this share of the best one's score are noise. */
  private static final double CUT_OFF = 0.4;

  private static final double COMMENT_WEIGHT = 0.8;

  /**
   * How much a column gains from a term that only its table matches, as "customer" in "customer
   * email".
   */
  private static final double TABLE_WEIGHT = 0.7;

  /** A table, or one of its columns. */
  public record Hit(Table table, Optional<Column> column, double score) {}

  private final List<String> terms;

  public SchemaSearch(String text) {
    List<String> words = Words.of(text);
    List<String> telling = words.stream().filter(word -> !FILLERS.contains(word)).toList();
    terms =
        (telling.isEmpty() ? words : telling)
            .stream().flatMap(SchemaSearch::terms).distinct().toList();
    if (terms.isEmpty() || terms.size() > MAX_TERMS) {
      throw ToolException.invalid("text takes from 1 to " + MAX_TERMS + " words.");
    }
  }

  /** Without spaces to show the words, overlapping pairs of characters stand in for them. */
  private static Stream<String> terms(String word) {
    return Words.isUnspaced(word.charAt(0)) && word.length() > 2
        ? IntStream.range(1, word.length()).mapToObj(i -> word.substring(i - 1, i + 1))
        : Stream.of(Words.stem(word));
  }

  /** Texts of which every match holds at least one, in lower case. */
  public List<String> fragments() {
    return terms;
  }

  /** Best first. */
  public List<Hit> rank(List<Table> tables) {
    List<Hit> hits = new ArrayList<>();
    double[] none = new double[terms.size()];
    for (Table table : tables) {
      double[] ofTable = match(table.name().name(), table.comment());
      if (ofTable != null) {
        hits.add(new Hit(table, Optional.empty(), 1.1 * score(ofTable, none)));
      }
      for (Column column : table.columns()) {
        double[] ofColumn = match(column.name(), column.comment());
        if (ofColumn != null) {
          hits.add(
              new Hit(
                  table, Optional.of(column), score(ofColumn, ofTable == null ? none : ofTable)));
        }
      }
    }
    double least = CUT_OFF * hits.stream().mapToDouble(Hit::score).max().orElse(0);
    return hits.stream()
        .filter(hit -> hit.score() >= least)
        .sorted(Comparator.comparingDouble(Hit::score).reversed())
        .toList();
  }

  /** Matching more of the terms counts for more than matching one of them well. */
  private double score(double[] own, double[] context) {
    double sum = 0;
    int matched = 0;
    for (int i = 0; i < own.length; i++) {
      double best = Math.max(own[i], TABLE_WEIGHT * context[i]);
      sum += best;
      matched += best > 0 ? 1 : 0;
    }
    return sum * matched / terms.size();
  }

  /** How well each term is matched; null if none is. */
  private double @Nullable [] match(String name, String comment) {
    double[] inName = match(name, 1);
    double[] inComment = match(comment, COMMENT_WEIGHT);
    if (inName == null || inComment == null) {
      return inName == null ? inComment : inName;
    }
    Arrays.setAll(
        inName, i -> Math.max(inName[i], inComment[i]) + 0.05 * Math.min(inName[i], inComment[i]));
    return inName;
  }

  private double @Nullable [] match(String text, double weight) {
    // Without its underscores, user_info is also found as userinfo.
    String lower = text.toLowerCase(Locale.ROOT).replace("_", "");
    if (terms.stream().noneMatch(lower::contains)) {
      return null;
    }
    List<String> words = Words.of(text).stream().flatMap(SchemaSearch::terms).toList();
    double[] scores = new double[terms.size()];
    int found = 0;
    for (int i = 0; i < scores.length; i++) {
      String term = terms.get(i);
      if (words.contains(term)) {
        scores[i] = 1;
      } else if (lower.contains(term)) {
        scores[i] =
            words.stream().anyMatch(word -> word.startsWith(term))
                ? 0.6
                : term.length() > 2 || Words.isUnspaced(term.charAt(0)) ? 0.45 : 0;
      }
      found += scores[i] > 0 ? 1 : 0;
    }
    // A text that says little besides the terms is the closer match.
    double closeness =
        weight * (0.7 + 0.3 * Math.min(1, (double) found / Math.max(1, words.size())));
    Arrays.setAll(scores, i -> scores[i] * closeness);
    return found == 0 ? null : scores;
  }
}
