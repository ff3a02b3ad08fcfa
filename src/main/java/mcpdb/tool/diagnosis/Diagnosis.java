package mcpdb.tool.diagnosis;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import mcpdb.advice.ActivityAdvisor;
import mcpdb.advice.HealthAdvisor;
import mcpdb.advice.IndexAdvisor;
import mcpdb.advice.LockAdvisor;
import mcpdb.advice.StatementAdvisor;
import mcpdb.connection.LeasedDriver;
import mcpdb.domain.call.Deferred;
import mcpdb.domain.call.Lease;
import mcpdb.domain.catalog.Catalog;
import mcpdb.domain.catalog.CatalogRequest;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.health.Checked;
import mcpdb.domain.health.Counter;
import mcpdb.domain.health.Examination;
import mcpdb.domain.health.Finding;
import mcpdb.domain.health.IndexUse;
import mcpdb.domain.health.Period;
import mcpdb.domain.health.Session;
import mcpdb.domain.health.StatementLoad;
import mcpdb.domain.health.StoredObject;
import mcpdb.domain.health.Topic;
import mcpdb.domain.text.Texts;
import mcpdb.driver.Diagnostics;
import mcpdb.driver.Explainer;

/** What an engine's checks observed, and what the advisors make of it. */
final class Diagnosis {
  private final LeasedDriver db;
  private final int seconds;
  private final Deferred<Catalog> catalog;
  private final List<Checked> checks;

  /**
   * With {@code seconds}, counters and statements are those of a window of that length, which
   * starts now.
   */
  Diagnosis(LeasedDriver db, Set<Topic> topics, int seconds) {
    this.db = db;
    this.seconds = seconds;
    Diagnostics engine = db.driver().diagnostics();
    Lease lease = db.lease();
    Optional<Window> window =
        seconds == 0
            ? Optional.empty()
            : Optional.of(Window.await(engine, lease, new Examination(topics, seconds)));
    Deferred<List<Checked>> examined =
        new Deferred<>(
            lease,
            own -> {
              List<Checked> now = engine.examine(own, new Examination(topics, seconds));
              return window.map(start -> start.until(now, own)).orElse(now);
            });
    catalog =
        db.deferCatalog(
            CatalogRequest.all(CatalogRequest.Part.INDEXES, CatalogRequest.Part.FOREIGN_KEYS));
    db.driver()
        .readAll(
            lease,
            topics.contains(Topic.INDEXES)
                    && db.driver() instanceof Explainer
                    && engine.hasIndexes()
                ? List.of(examined, catalog)
                : List.of(examined));
    checks = examined.get();
  }

  private List<Checked> of(Topic topic) {
    return checks.stream().filter(check -> check.topic() == topic).toList();
  }

  List<StatementLoad> statements() {
    return StatementAdvisor.heaviest(Checked.items(checks, StatementLoad.class));
  }

  /** One topic's findings, and the subjects that were looked at for them. */
  record Verdict(List<Finding> findings, List<String> subjects) {}

  Verdict judge(Topic topic) {
    List<Checked> own = of(topic);
    List<Session> sessions = Checked.items(own, Session.class);
    List<String> subjects =
        new ArrayList<>(
            own.stream()
                .map(Checked::subject)
                .filter(subject -> !subject.isEmpty())
                .distinct()
                .toList());
    List<Finding> findings =
        new ArrayList<>(topic == Topic.LOCKS ? LockAdvisor.advise(sessions) : List.of());
    findings.addAll(
        HealthAdvisor.gauges(
            own.stream().flatMap(check -> check.observed().gauges().stream()).toList(), sessions));
    own.forEach(check -> findings.addAll(check.observed().findings()));
    if (topic == Topic.ACTIVITY) {
      findings.addAll(ActivityAdvisor.advise(sessions));
    }
    Checked.items(own, Period.class).stream()
        .findFirst()
        .ifPresent(
            period ->
                findings.addAll(
                    StatementAdvisor.advise(
                        Checked.items(own, StatementLoad.class), period, seconds > 0)));
    if (topic == Topic.INDEXES
        && db.driver() instanceof Explainer explainer
        && db.driver().diagnostics().hasIndexes()) {
      try {
        findings.addAll(
            IndexAdvisor.advise(
                catalog.get(),
                Checked.items(own, IndexUse.class),
                statements(),
                explainer::createIndex,
                db.driver().diagnostics()::dropIndex));
        subjects.add(
            "duplicates and foreign keys of "
                + Texts.count(
                    catalog.get().tables().stream()
                        .mapToLong(table -> table.indexes().size())
                        .sum(),
                    "index"));
      } catch (ToolException e) {
        findings.add(Finding.unchecked("the definitions of indexes: " + e.getMessage(), ""));
      }
    }
    findings.addAll(HealthAdvisor.largest(Checked.items(own, StoredObject.class)));
    findings.addAll(HealthAdvisor.counters(Checked.items(own, Counter.class), seconds > 0));
    return new Verdict(findings, subjects);
  }
}
