package mcpdb.benchmark;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import mcpdb.testing.Incidents;

/** Whole jobs over a slow link, each in a new process, against the peers. */
final class JobRace {
  private static final int ROUNDS = 3;
  private static final double SPEED_TARGET = 2;
  private static final double BYTES_TARGET = 5;

  private JobRace() {}

  static void run() throws Exception {
    for (Subject subject : List.of(Subject.POSTGRES, Subject.MYSQL)) {
      try (Incidents.Scene scene = new Incidents.Scene()) {
        race(SqlJobs.stage(subject, scene));
      }
    }
    try (Incidents.Scene scene = new Incidents.Scene()) {
      race(MongoJobs.stage(scene));
    }
  }

  private static void race(Job.Workplace place) throws IOException {
    int width = place.contestants().size();
    List<List<Conversation.Cost>> rounds = new ArrayList<>();
    for (int round = 0; round < ROUNDS; round++) {
      rounds.add(round(place));
    }
    List<String> columns = new ArrayList<>(List.of(place.engine()));
    place.contestants().forEach(contestant -> columns.add(contestant.name()));
    columns.add("Against the better peer");
    Race.header("Jobs on " + place.engine() + " over a 40 ms link: ms / calls / bytes", columns);
    double[] bytes = new double[width];
    for (int job = 0; job < place.jobs().size(); job++) {
      List<String> cells = new ArrayList<>(List.of(place.jobs().get(job).name()));
      double[] millis = new double[width];
      for (int who = 0; who < width; who++) {
        Conversation.Cost cost = median(rounds, job * width + who);
        cells.add(cost.toString());
        millis[who] = cost.millis();
        bytes[who] += cost.bytes();
      }
      cells.add(Race.against(millis[0], betterPeer(place, millis), SPEED_TARGET));
      Race.row(cells);
    }
    List<String> total = new ArrayList<>(List.of("Bytes in all"));
    Arrays.stream(bytes).mapToObj(Race::figure).forEach(total::add);
    total.add(Race.against(bytes[0], betterPeer(place, bytes), BYTES_TARGET));
    Race.row(total);
  }

  /**
   * All conversations take turns, so one's pause is spent on the others' calls, and no two calls
   * overlap.
   */
  private static List<Conversation.Cost> round(Job.Workplace place) throws IOException {
    try (Incidents.Scene scene = new Incidents.Scene()) {
      List<Conversation> all = new ArrayList<>();
      for (Job job : place.jobs()) {
        for (int who = 0; who < place.contestants().size(); who++) {
          all.add(scene.keep(new Conversation(place, job, who)));
        }
      }
      // The last process must not still be starting during the first one's call.
      Race.pause(Duration.ofSeconds(1));
      while (!all.stream().allMatch(Conversation::isOver)) {
        all.stream().filter(each -> !each.isOver()).forEach(Conversation::step);
      }
      return all.stream().map(Conversation::cost).toList();
    }
  }

  private static Conversation.Cost median(List<List<Conversation.Cost>> rounds, int index) {
    return rounds.stream()
        .map(round -> round.get(index))
        .sorted(Comparator.comparingDouble(Conversation.Cost::millis))
        .toList()
        .get(ROUNDS / 2);
  }

  private static double betterPeer(Job.Workplace place, double[] values) {
    return IntStream.range(1, values.length)
        .filter(who -> !place.contestants().get(who).equals(SqlJobs.SQL_ALONE))
        .mapToDouble(who -> values[who])
        .min()
        .orElseThrow();
  }
}
