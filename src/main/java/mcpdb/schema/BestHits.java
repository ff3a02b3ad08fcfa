package mcpdb.schema;

import java.util.ArrayList;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import mcpdb.schema.SchemaSearch.Hit;

/**
 * Keeps the best hits of a search. A question's words usually span tables, so it also keeps the
 * best for each term alone.
 */
final class BestHits {
  /** Hits below this share of the best one's score are noise. */
  private static final double CUT_OFF = 0.4;

  /** A term that is only part of a word is too weak to bring in a hit by itself. */
  private static final double LEAST_ALONE = 0.55;

  private static final int MOST_FOR_A_TERM = 3;

  /** How well a hit matches each term itself, and how well its table does. */
  private static final class Match {
    final Hit hit;
    final double[] own;
    final double[] context;

    Match(Hit hit, double[] own, double[] context) {
      this.hit = hit;
      this.own = own;
      this.context = context;
    }

    boolean covers(int term) {
      return Math.max(own[term], context[term]) >= LEAST_ALONE;
    }
  }

  private final int most;
  private final List<Match> best = new ArrayList<>();
  private final List<List<Match>> byTerm;
  private final DoubleStream.Builder scores = DoubleStream.builder();

  BestHits(int most, int terms) {
    this.most = most;
    byTerm = Stream.<List<Match>>generate(ArrayList::new).limit(terms).toList();
  }

  void offer(Hit hit, double[] own, double[] context) {
    Match match = new Match(hit, own, context);
    scores.add(hit.score());
    keep(best, most, match, each -> each.hit.score());
    for (int i = 0; i < own.length; i++) {
      int term = i;
      if (own[term] >= LEAST_ALONE) {
        keep(byTerm.get(term), MOST_FOR_A_TERM, match, each -> each.own[term]);
      }
    }
  }

  private static void keep(List<Match> kept, int most, Match match, ToDoubleFunction<Match> score) {
    int place = kept.size();
    while (place > 0 && score.applyAsDouble(kept.get(place - 1)) < score.applyAsDouble(match)) {
      place--;
    }
    kept.add(place, match);
    if (kept.size() > most) {
      kept.remove(most);
    }
  }

  /** The first half goes by score alone. The hits for each term that it leaves out come next. */
  SchemaSearch.Ranking ranking() {
    double least = best.isEmpty() ? 0 : CUT_OFF * best.get(0).hit.score();
    List<Match> strong = best.stream().filter(match -> match.hit.score() >= least).toList();
    List<Match> first = strong.subList(0, Math.min(strong.size(), (most + 1) / 2));
    List<List<Match>> missed =
        IntStream.range(0, byTerm.size())
            .filter(term -> first.stream().noneMatch(match -> match.covers(term)))
            .mapToObj(byTerm::get)
            .toList();
    List<Match> added =
        IntStream.range(0, MOST_FOR_A_TERM)
            .boxed()
            .flatMap(
                place -> missed.stream().flatMap(matches -> matches.stream().skip(place).limit(1)))
            .distinct()
            .toList();
    return new SchemaSearch.Ranking(
        Stream.of(first, added, strong)
            .flatMap(List::stream)
            .distinct()
            .limit(most)
            .map(match -> match.hit)
            .toList(),
        scores.build().filter(score -> score >= least).count()
            + added.stream().filter(match -> match.hit.score() < least).count());
  }
}
