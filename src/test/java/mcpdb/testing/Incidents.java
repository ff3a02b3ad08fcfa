package mcpdb.testing;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assertions.assertAll;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import mcpdb.domain.call.Threads;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.function.ThrowingConsumer;

/**
 * Stages incidents on a real server, and asks for the overview through the account that doctor
 * prints.
 */
public final class Incidents implements AutoCloseable {
  /** Stages one incident. */
  public interface Staging {
    void stage(Scene scene) throws Exception;
  }

  /** What an incident leaves to be undone, the last thing first. */
  public static final class Scene implements AutoCloseable {
    private final Deque<AutoCloseable> undo = new ArrayDeque<>();

    public <T extends AutoCloseable> T keep(T resource) {
      undo.push(resource);
      return resource;
    }

    public void afterwards(AutoCloseable action) {
      undo.push(action);
    }

    /** Starts work that hangs, and whose failure at the end of the incident is expected. */
    public void inBackground(Callable<?> work) {
      var unused = Threads.WORKERS.submit(work);
    }

    @Override
    public void close() {
      assertAll(undo.stream().map(step -> step::close));
    }
  }

  private final McpClient client;

  public Incidents(String url) {
    client =
        McpClient.start(
            McpClient.Mode.IN_PROCESS, Map.of("DB_URL", url, "DB_QUERY_TIMEOUT_MS", "110000"));
  }

  /** The statements of the account that doctor advises to an administrator. */
  public static String advisedAccount(String url) {
    String report = Run.jar(Map.of("DB_URL", url), "doctor").out();
    assertThat(report).contains("least-privilege account:");
    return report
        .substring(report.indexOf("least-privilege account:"))
        .lines()
        .skip(1)
        .takeWhile(line -> line.startsWith("    "))
        .map(String::strip)
        .collect(joining("\n"))
        .replace("<choose one>", "test-pw");
  }

  public McpClient client() {
    return client;
  }

  public String diagnose(Object... arguments) {
    return client.call("diagnose", arguments).ok();
  }

  public void awaitInOverview(String cause) {
    await()
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(250))
        .atMost(Duration.ofSeconds(60))
        .untilAsserted(() -> assertThat(diagnose()).containsPattern(cause));
  }

  /** The cause is a regular expression, which must not match before the incident. */
  public DynamicTest incident(String name, String cause, Staging staging) {
    return DynamicTest.dynamicTest(
        name,
        () -> {
          assertThat(diagnose()).doesNotContainPattern(cause);
          try (Scene scene = new Scene()) {
            staging.stage(scene);
            awaitInOverview(cause);
          }
        });
  }

  /**
   * Four clients repeat a step meanwhile. The fullness of the machine's disk is not the test's to
   * choose.
   */
  public DynamicTest healthyUnderLoad(ThrowingConsumer<Integer> step) {
    return DynamicTest.dynamicTest(
        "a healthy server under load has no warning, and nothing unchecked",
        () -> {
          AtomicBoolean over = new AtomicBoolean();
          AtomicInteger steps = new AtomicInteger();
          List<Future<Boolean>> workers =
              IntStream.range(0, 4)
                  .mapToObj(
                      worker ->
                          Threads.WORKERS.submit(
                              () -> {
                                while (!over.get()) {
                                  assertThatCode(() -> step.accept(worker))
                                      .doesNotThrowAnyException();
                                  steps.incrementAndGet();
                                }
                                return true;
                              }))
                  .toList();
          try {
            await()
                .atMost(Duration.ofSeconds(60))
                .until(() -> steps.get() >= 20 || workers.stream().anyMatch(Future::isDone));
            for (int seconds : List.of(0, 1, 0)) {
              assertThat(diagnose("seconds", seconds).lines())
                  .noneMatch(line -> line.matches("(WARNING|CRITICAL|NOT CHECKED): (?!disk).*"));
            }
          } finally {
            over.set(true);
            for (Future<Boolean> worker : workers) {
              worker.get();
            }
          }
        });
  }

  @Override
  public void close() {
    client.close();
  }
}
