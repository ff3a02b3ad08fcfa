package mcpdb.benchmark;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import mcpdb.domain.text.Texts;
import mcpdb.json.Json;
import mcpdb.testing.Request;

/** One contestant at one job, in a process of its own. It fails unless the job is really done. */
final class Conversation implements AutoCloseable {
  private static final Duration BEFORE_FIRST_CALL = Duration.ofSeconds(2);
  private static final Duration BETWEEN_CALLS = Duration.ofSeconds(1);
  private static final boolean SHOWN = System.getenv("BENCHMARK_TRANSCRIPT") != null;

  /** What a job took: the time spent waiting for replies, the calls, and the replies' text. */
  record Cost(double millis, int calls, int bytes) {
    @Override
    public String toString() {
      return String.format(Locale.ROOT, "%,.0f / %d / %,d", millis, calls, bytes);
    }
  }

  private final Job.Workplace place;
  private final Job job;
  private final String title;
  private final List<Request> calls;
  private final Link link;
  private final Stdio server;
  private final List<Stdio.Timed> replies = new ArrayList<>();

  Conversation(Job.Workplace place, Job job, int who) throws IOException {
    this.place = place;
    this.job = job;
    Contestant contestant = place.contestants().get(who);
    title = place.engine() + ", " + job.name() + ", " + contestant.name();
    calls = job.ways().get(who);
    link = Link.to(place.url());
    server = contestant.start(link.url());
  }

  boolean isOver() {
    return replies.size() == calls.size();
  }

  void step() {
    Request call = calls.get(replies.size());
    Set<String> used = Job.namesIn(call.arguments().values().toString());
    used.retainAll(place.names());
    used.removeAll(
        Job.namesIn(
            replies.stream()
                .map(Stdio.Timed::text)
                .collect(joining("\n", job.asked() + "\n", ""))));
    assertThat(used).as("%s: names that no reply gave, in %s", title, call).isEmpty();
    server.after(replies.isEmpty() ? BEFORE_FIRST_CALL : BETWEEN_CALLS);
    Stdio.Timed reply =
        replies.isEmpty() && job.name().equals(Job.TYPO) ? server.attempt(call) : server.call(call);
    replies.add(reply);
    if (SHOWN) {
      System.err.printf(
          Locale.ROOT,
          "%n> %s, %.0f ms: %s %s%n%s%n",
          title,
          reply.millis(),
          call.tool(),
          Json.write(call.arguments()),
          reply.text());
    }
  }

  Cost cost() {
    String told =
        replies.stream()
            .filter(reply -> !reply.failed())
            .map(Stdio.Timed::text)
            .collect(joining("\n"));
    job.answer().forEach(part -> assertThat(told).as(title).containsPattern(part));
    return new Cost(
        replies.stream().mapToDouble(Stdio.Timed::millis).sum(),
        replies.size(),
        replies.stream().mapToInt(reply -> Texts.utf8Length(reply.text())).sum());
  }

  @Override
  public void close() throws IOException {
    server.close();
    link.close();
  }
}
