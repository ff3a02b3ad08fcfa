package mcpdb.connection;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import mcpdb.driver.DatabaseDriver;
import mcpdb.testing.Urls;
import org.junit.jupiter.api.Test;

class DriverCacheTest {
  private final List<String> opened = new ArrayList<>();
  private final List<String> closed = new CopyOnWriteArrayList<>();

  /** The cache calls nothing on a driver but {@code close}. */
  private final DriverCache cache =
      new DriverCache(
          target -> {
            opened.add(target.database());
            return (DatabaseDriver)
                Proxy.newProxyInstance(
                    getClass().getClassLoader(),
                    new Class<?>[] {DatabaseDriver.class},
                    (driver, method, arguments) -> closed.add(target.database()));
          });

  private void lend(String login, String database, Runnable borrower) {
    cache.lend(
        Urls.target("postgres://" + login + "@localhost/" + database),
        driver -> {
          borrower.run();
          return driver;
        });
  }

  @Test
  void anEvictedDriverClosesOnlyAfterItsBorrowerIsDone() {
    lend(
        "u",
        "busy",
        () -> {
          IntStream.rangeClosed(0, DriverCache.CAPACITY)
              .forEach(i -> lend("u", "db" + i, () -> {}));
          await().until(() -> closed.contains("db0"));
          assertThat(closed).containsExactly("db0");
        });
    await().until(() -> closed.contains("busy"));
  }

  @Test
  void aTargetNeverHasTwoDriversInUse() {
    lend(
        "u",
        "busy",
        () -> {
          IntStream.rangeClosed(0, DriverCache.CAPACITY)
              .forEach(i -> lend("u", "db" + i, () -> {}));
          lend("u", "busy", () -> {});
        });
    assertThat(opened).containsOnlyOnce("busy");
  }

  @Test
  void anotherPasswordNeverGetsTheSameDriver() {
    List.of("u:right", "u:right", "u:wrong").forEach(login -> lend(login, "shop", () -> {}));
    assertThat(opened).hasSize(2);
  }
}
