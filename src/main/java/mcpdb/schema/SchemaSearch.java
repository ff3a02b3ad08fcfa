package mcpdb.schema;

import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import mcpdb.domain.catalog.Catalog;
import mcpdb.domain.catalog.Column;
import mcpdb.domain.catalog.SchemaObject;
import mcpdb.domain.catalog.Table;
import mcpdb.domain.catalog.TableName;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.text.Texts;
import mcpdb.domain.text.Words;
import org.jspecify.annotations.Nullable;

/**
 * Ranks tables, columns and routines by how well their names, comments and enum labels match a
 * phrase.
 */
public final class SchemaSearch {
  private static final int MAX_TERMS = 40;

  private static final Set<String> FILLERS =
      Set.of(
          "the", "a", "an", "of", "for", "and", "or", "in", "to", "with", "by", "table", "column");

  private static final double COMMENT_WEIGHT = 0.8;

  /** A table goes before a column that matches as well. */
  private static final double TABLE_BONUS = 1.1;

  /**
   * How much a column gains from a term that only its table matches, as "customer" in "customer
   * email".
   */
  private static final double TABLE_WEIGHT = 0.7;

  /** A label is weaker evidence of what a column is about than its name. */
  private static final double LABEL_WEIGHT = 0.75;

  private static final Pattern AFTER_DIGIT = Pattern.compile("(?<=\\d)\\p{Lu}+(?!\\p{Ll})");

  /**
   * A table, a column or another object.
   *
   * @param column empty unless it is one
   * @param type a column's type, a table's kind or a routine's signature
   * @param labels those of an enum that match
   */
  public record Hit(
      TableName table,
      String column,
      String type,
      String comment,
      List<String> labels,
      double score) {}

  /** The best hits, best first, and how many there are in all. */
  public record Ranking(List<Hit> best, long count) {}

  private final List<String> terms;

  public SchemaSearch(String text) {
    List<String> words = words(text);
    List<String> telling = words.stream().filter(word -> !FILLERS.contains(word)).toList();
    terms =
        (telling.isEmpty() ? words : telling)
            .stream().flatMap(SchemaSearch::terms).distinct().toList();
    if (terms.isEmpty() || terms.size() > MAX_TERMS) {
      throw ToolException.invalid("text takes from 1 to " + MAX_TERMS + " words.");
    }
  }

  /** {@code 2FA} is one word, as {@code 2fa} is. */
  private static List<String> words(String text) {
    return Words.of(
        AFTER_DIGIT
            .matcher(text)
            .replaceAll(capitals -> capitals.group().toLowerCase(Locale.ROOT)));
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

  /**
   * It keeps only the {@code most} best, since a common word may match a million columns. {@code
   * checkActive} throws to stop it.
   */
  public Ranking rank(Catalog catalog, Collection<Hit> others, int most, Runnable checkActive) {
    BestHits best = new BestHits(most, terms.size());
    double[] none = new double[terms.size()];
    others.forEach(hit -> best.offer(hit, none, none));
    for (Table table : catalog.tables()) {
      checkActive.run();
      search(table, best);
    }
    for (SchemaObject object : catalog.objects()) {
      checkActive.run();
      search(object, best);
    }
    return best.ranking();
  }

  /**
   * The score of something else that has a name and a text, to be ranked among the hits; 0 if no
   * term matches.
   */
  public double score(String name, String text) {
    double[] own = match(name, text);
    return own == null ? 0 : score(own, new double[terms.size()]);
  }

  private void search(Table table, BestHits best) {
    double[] none = new double[terms.size()];
    double[] ofTable = match(table.name().name(), table.comment());
    if (ofTable != null) {
      best.offer(
          new Hit(
              table.name(),
              "",
              table.kind(),
              table.comment(),
              List.of(),
              TABLE_BONUS * score(ofTable, none)),
          Arrays.stream(ofTable).map(match -> TABLE_BONUS * match).toArray(),
          none);
    }
    for (Column column : table.columns()) {
      List<String> labels = matching(column.labels());
      double[] own = withLabels(match(column.name(), column.comment()), labels);
      if (own != null) {
        double[] context = ofTable == null ? none : ofTable;
        best.offer(
            new Hit(
                table.name(),
                column.name(),
                column.type(),
                column.comment(),
                labels,
                score(own, context)),
            own,
            context);
      }
    }
  }

  private void search(SchemaObject object, BestHits best) {
    List<String> labels = matching(Column.labelsIn(object.summary()));
    double[] own = withLabels(match(object.name().name(), object.comment()), labels);
    if (own != null) {
      double[] none = new double[terms.size()];
      best.offer(
          new Hit(
              object.name(),
              "",
              object.kind()
                  + (object.isRoutine()
                      ? "(" + object.arguments() + ")" + Texts.part(" ", object.summary())
                      : ""),
              object.comment(),
              labels,
              (object.isRoutine() ? 1 : 0.9) * score(own, none)),
          own,
          none);
    }
  }

  private List<String> matching(List<String> labels) {
    return labels.isEmpty()
        ? labels
        : labels.stream().filter(label -> match(label, LABEL_WEIGHT) != null).toList();
  }

  private double @Nullable [] withLabels(double @Nullable [] own, List<String> labels) {
    double[] best = own;
    for (String label : labels) {
      best = better(best, match(label, LABEL_WEIGHT));
    }
    return best;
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
    return better(match(name, 1), match(comment, COMMENT_WEIGHT));
  }

  private static double @Nullable [] better(double @Nullable [] a, double @Nullable [] b) {
    if (a == null || b == null) {
      return a == null ? b : a;
    }
    Arrays.setAll(a, i -> Math.max(a[i], b[i]) + 0.05 * Math.min(a[i], b[i]));
    return a;
  }

  /**
   * A term may run over several words only from the start of one: {@code net} is not in {@code
   * one_time}.
   */
  private static double partly(String term, List<String> words) {
    double best = 0;
    for (int i = 0; i < words.size(); i++) {
      String word = words.get(i);
      StringBuilder run = new StringBuilder(word);
      for (int next = i + 1; next < words.size() && run.length() < term.length(); next++) {
        run.append(words.get(next));
      }
      if (run.toString().startsWith(term)) {
        best =
            Math.max(
                best,
                run.length() == word.length()
                    ? 0.6
                    : Words.stem(run.toString()).equals(term) ? 0.9 : 0);
      } else if (word.contains(term) && (term.length() > 2 || Words.isUnspaced(term.charAt(0)))) {
        best = Math.max(best, 0.45);
      }
    }
    return best;
  }

  private double @Nullable [] match(String text, double weight) {
    // Without its underscores, user_info is also found as userinfo.
    String lower = text.toLowerCase(Locale.ROOT).replace("_", "");
    if (terms.stream().noneMatch(lower::contains)) {
      return null;
    }
    List<String> whole = words(text);
    List<String> words = whole.stream().flatMap(SchemaSearch::terms).toList();
    double[] scores = new double[terms.size()];
    int found = 0;
    for (int i = 0; i < scores.length; i++) {
      String term = terms.get(i);
      if (words.contains(term)) {
        scores[i] = 1;
      } else if (lower.contains(term)) {
        scores[i] = partly(term, whole);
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
