package mcpdb.tool.diagnosis;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import mcpdb.advice.ActivityAdvisor;
import mcpdb.advice.StatementAdvisor;
import mcpdb.domain.call.Lease;
import mcpdb.domain.health.Checked;
import mcpdb.domain.health.Counter;
import mcpdb.domain.health.Examination;
import mcpdb.domain.health.Observed;
import mcpdb.domain.health.Period;
import mcpdb.domain.health.Session;
import mcpdb.domain.health.StatementLoad;
import mcpdb.domain.health.Topic;
import mcpdb.driver.Diagnostics;

/**
 * The start of a stretch of time, whose counts are taken from those at its end to show what
 * happened in it.
 */
record Window(Diagnostics engine, List<Checked> start, long startNanos) {
  /**
   * Looks once, and returns when the time is over. Waiting does not count against the time limit.
   */
  static Window await(Diagnostics engine, Lease lease, Examination wanted) {
    Window window = new Window(engine, engine.examine(lease, wanted), System.nanoTime());
    lease.offTheClock(
        () -> {
          lease.await(
              new CompletableFuture<Boolean>()
                  .completeOnTimeout(true, wanted.seconds(), TimeUnit.SECONDS));
          return true;
        });
    lease.checkActive();
    return window;
  }

  List<Checked> until(List<Checked> end, Lease lease) {
    Period period = Period.last((System.nanoTime() - startNanos) / 1e9);
    Map<String, Double> counts =
        Checked.items(start, Counter.class).stream()
            .collect(Collectors.toMap(Counter::event, Counter::count, Math::max));
    // An engine that logs statements has picked those of the window itself.
    boolean summed = Checked.items(end, Period.class).stream().anyMatch(Period::cumulative);
    List<Checked> checks = new ArrayList<>();
    for (Checked check : end) {
      List<Object> items = new ArrayList<>();
      for (Object item : check.observed().items()) {
        if (item instanceof Counter now) {
          items.add(
              new Counter(
                  now.event(),
                  now.count() - counts.getOrDefault(now.event(), 0.0),
                  period,
                  now.hourlyLimit(),
                  now.remedy()));
        } else if (!summed || !(item instanceof StatementLoad || item instanceof Period)) {
          items.add(item);
        }
      }
      checks.add(
          new Checked(
              check.topic(),
              check.subject(),
              new Observed<>(items, check.observed().gauges(), check.observed().findings())));
    }
    if (summed) {
      checks.add(
          new Checked(
              Topic.SLOW_QUERIES,
              "",
              Observed.<Object>of(List.of(period)).and(Observed.of(statements(end, lease)))));
    }
    checks.add(
        new Checked(
            Topic.SLOW_QUERIES,
            "",
            Observed.findings(
                ActivityAdvisor.stillRunning(sessions(start), sessions(end), period))));
    return checks;
  }

  private static List<Session> sessions(List<Checked> checks) {
    return Checked.items(
        checks.stream().filter(check -> check.topic() == Topic.ACTIVITY).toList(), Session.class);
  }

  private List<StatementLoad> statements(List<Checked> end, Lease lease) {
    Map<String, StatementLoad> before = byKey(start);
    List<StatementLoad> heaviest =
        StatementAdvisor.heaviest(
                Checked.items(end, StatementLoad.class).stream()
                    .map(
                        load ->
                            Optional.ofNullable(before.get(key(load)))
                                .map(load::since)
                                .orElse(load))
                    .toList())
            .stream()
            .limit(StatementAdvisor.MOST_LISTED)
            .toList();
    List<String> textless =
        heaviest.stream()
            .filter(load -> load.statement().isEmpty())
            .map(StatementLoad::id)
            .toList();
    Map<String, StatementLoad> texts =
        textless.isEmpty()
            ? Map.of()
            : byKey(engine.examine(lease, Examination.ofStatements(textless)));
    return heaviest.stream()
        .map(load -> load.withStatement(texts.getOrDefault(key(load), load).statement()))
        .toList();
  }

  private static Map<String, StatementLoad> byKey(List<Checked> checks) {
    return Checked.items(checks, StatementLoad.class).stream()
        .collect(Collectors.toMap(Window::key, load -> load, (first, second) -> first));
  }

  private static String key(StatementLoad load) {
    return load.id().isEmpty() ? load.statement() : load.id();
  }
}
