package mcpdb.driver;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import mcpdb.domain.call.Deferred;
import mcpdb.domain.call.Lease;
import mcpdb.domain.error.ErrorKind;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.health.Checked;
import mcpdb.domain.health.Examination;
import mcpdb.domain.health.Finding;
import mcpdb.domain.health.Observed;
import mcpdb.domain.health.Topic;
import mcpdb.domain.mask.Masks;

/**
 * The checks of one examination. Their reads are shared and made side by side, and only for the
 * wanted topics.
 */
public final class HealthChecks {
  private final Lease lease;
  private final Examination wanted;
  private final Function<ToolException, String> remedy;
  private final Set<Deferred<?>> reads = new LinkedHashSet<>();
  private final List<Supplier<List<Checked>>> checks = new ArrayList<>();

  /**
   * {@code remedy} words the grant if a failure is that of a missing right, and is empty otherwise.
   */
  public HealthChecks(Lease lease, Examination wanted, Function<ToolException, String> remedy) {
    this.lease = lease;
    this.wanted = wanted;
    this.remedy = remedy;
  }

  public Masks masks() {
    return lease.masks();
  }

  public <T> Deferred<T> read(Function<Lease, T> read) {
    return new Deferred<>(lease, read);
  }

  public <T> void add(
      Topic topic, String subject, Deferred<T> read, Function<T, Observed<?>> judge) {
    add(topic, subject, read, remedy, judge);
  }

  /** A check that needs a right of its own. */
  public <T> void add(
      Topic topic,
      String subject,
      Deferred<T> read,
      Function<ToolException, String> ownRemedy,
      Function<T, Observed<?>> judge) {
    addAll(
        topic,
        subject,
        read,
        ownRemedy,
        data -> List.of(new Checked(topic, subject, judge.apply(data))));
  }

  /** Applies rules to each set of figures that a read gives, such as one for each node. */
  public <T> void add(
      Rules rules,
      String subject,
      Deferred<T> read,
      Function<ToolException, String> ownRemedy,
      Function<T, List<Map<String, String>>> figures) {
    for (Topic topic : rules.topics()) {
      addAll(
          topic,
          subject,
          read,
          ownRemedy,
          data ->
              figures.apply(data).stream()
                  .flatMap(each -> rules.apply(topic, each).stream())
                  .toList());
    }
  }

  private <T> void addAll(
      Topic topic,
      String subject,
      Deferred<T> read,
      Function<ToolException, String> ownRemedy,
      Function<T, List<Checked>> judge) {
    if (!wanted.topics().contains(topic)) {
      return;
    }
    reads.add(read);
    checks.add(
        () -> {
          try {
            return judge.apply(read.get());
          } catch (ToolException e) {
            if (e.kind() == ErrorKind.CANNOT_CONNECT) {
              throw e;
            }
            return List.of(
                new Checked(
                    topic,
                    "",
                    Observed.only(
                        Finding.unchecked(
                            subject + ": " + e.getMessage().lines().findFirst().orElse(""),
                            ownRemedy.apply(e)))));
          }
        });
  }

  /** Has a read made with the others, for a check of this topic that uses it besides its own. */
  public void alsoFor(Topic topic, Deferred<?> read) {
    if (wanted.topics().contains(topic)) {
      reads.add(read);
    }
  }

  /** Says that the engine has no such thing. */
  public void absent(Topic topic, String text) {
    if (wanted.topics().contains(topic)) {
      checks.add(() -> List.of(new Checked(topic, "", Observed.only(Finding.absent(text)))));
    }
  }

  /** The reads that the wanted checks need, for an engine that has its own way to make them. */
  public Set<Deferred<?>> reads() {
    return Collections.unmodifiableSet(reads);
  }

  public List<Checked> run() {
    Deferred.makeAll(lease, reads);
    List<Checked> all = checks.stream().flatMap(check -> check.get().stream()).toList();
    lease.call().checkActive();
    return all;
  }
}
