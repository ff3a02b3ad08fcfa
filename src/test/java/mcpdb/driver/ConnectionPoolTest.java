package mcpdb.driver;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import mcpdb.domain.call.Call;
import mcpdb.domain.call.Lease;
import mcpdb.domain.call.Limits;
import mcpdb.domain.call.Threads;
import mcpdb.domain.target.ConnectionTarget;
import mcpdb.testing.Calls;
import mcpdb.testing.Urls;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class ConnectionPoolTest {
  private final DriverSettings settings = Calls.settings();
  private final AtomicInteger open = new AtomicInteger();
  private final AtomicInteger mostOpen = new AtomicInteger();
  private final AtomicInteger opened = new AtomicInteger();
  private final CompletableFuture<Boolean> release = new CompletableFuture<>();

  private final class Counted implements EngineConnection {
    final CompletableFuture<Boolean> closed = new CompletableFuture<>();

    Counted() {
      opened.incrementAndGet();
      mostOpen.accumulateAndGet(open.incrementAndGet(), Math::max);
    }

    @Override
    public boolean isReusable() {
      return true;
    }

    @Override
    public void close() {
      if (closed.complete(true)) {
        open.decrementAndGet();
      }
    }
  }

  @AfterEach
  void endStuckWork() {
    release.complete(true);
  }

  private ConnectionPool<Counted> pool(String place) {
    return new ConnectionPool<>(
        Urls.target("postgres://u@" + place),
        settings,
        new IdleConnections<>(lease -> new Counted()));
  }

  private static <T> T use(
      ConnectionPool<Counted> pool,
      Lease.Purpose purpose,
      int millis,
      ConnectionPool.Exchange<Counted, T> exchange) {
    return new Call(Call.Tracer.NONE)
        .lease(
            Limits.DEFAULT.withQueryTimeout(millis), purpose, lease -> pool.use(lease, exchange));
  }

  private void stick(ConnectionPool<Counted> pool, Lease.Purpose purpose, int calls) {
    for (int i = 0; i < calls; i++) {
      Threads.run(() -> use(pool, purpose, 60_000, connection -> release.join()));
    }
  }

  @Test
  void idleConnectionsOfOtherDatabasesMakeRoomWhateverTheHostIsCalled() {
    List<ConnectionPool<Counted>> pools =
        IntStream.range(0, 20)
            .mapToObj(i -> pool((i % 2 == 0 ? "localhost" : "127.0.0.1") + "/db" + i))
            .toList();
    IntStream.range(0, 300)
        .mapToObj(
            i ->
                CompletableFuture.runAsync(
                    () ->
                        use(
                            pools.get(i * 7 % 20),
                            List.of(Lease.Purpose.values()).get(i % 3),
                            60_000,
                            connection -> Threads.await(1, () -> false)),
                    Threads.WORKERS))
        .toList()
        .forEach(CompletableFuture::join);
    assertThat(mostOpen.get()).isBetween(6, 8);
  }

  @Test
  void stuckReadsLeaveRoomForADiagnosisAndACancellationAndHoldUpNoOtherServer() {
    List.of("h/a", "h/b", "h/c").forEach(place -> stick(pool(place), Lease.Purpose.READ, 3));
    await().until(() -> open.get() == 6);
    assertThatThrownBy(() -> use(pool("h/d"), Lease.Purpose.READ, 50, connection -> true))
        .hasMessageContaining("other calls hold all the connections");
    stick(pool("h/e"), Lease.Purpose.DIAGNOSIS, 2);
    await().until(() -> open.get() == 7);
    assertThat(pool("h/f").<Integer>useToCancel(connection -> open.get())).isEqualTo(8);
    assertThat(
            ConnectionPoolTest.<Integer>use(
                pool("other/a"), Lease.Purpose.READ, 5000, connection -> open.get()))
        .isEqualTo(9);
  }

  @Test
  void aDeadConnectionIsReplacedOnceAndNoMore() {
    ConnectionPool<Counted> pool = pool("h/a");
    assertThatThrownBy(
            () ->
                use(
                    pool,
                    Lease.Purpose.READ,
                    5000,
                    connection -> {
                      throw new IOException();
                    }))
        .hasMessageContaining("broke during the read");
    assertThat(List.of(opened.get(), open.get())).containsExactly(2, 0);
  }

  @Test
  void workPastItsDeadlineIsEndedAndItsConnectionIsNotLentAgain() {
    ConnectionPool<Counted> pool = pool("h/a");
    assertThatThrownBy(
            () ->
                use(
                    pool,
                    Lease.Purpose.READ,
                    200,
                    connection -> {
                      connection.closed.join();
                      throw new IOException();
                    }))
        .hasMessageContaining("limit of 200 ms");
    assertThat(
            ConnectionPoolTest.<Boolean>use(
                pool, Lease.Purpose.READ, 5000, connection -> connection.closed.isDone()))
        .isFalse();
  }

  @Test
  void aReadWhoseSessionIsEndedAfterItsFirstSecondIsNotRunAgain() {
    assertThatThrownBy(
            () ->
                use(
                    pool("h/a"),
                    Lease.Purpose.READ,
                    60_000,
                    connection -> {
                      Threads.await(1100, () -> false);
                      throw new IOException();
                    }))
        .hasMessageContaining("an administrator may have ended the session");
    assertThat(opened).hasValue(1);
  }

  @Test
  void aServerThatHangsUpIsSaidToBeRestartingOnlyIfItHasWorked() {
    ConnectionTarget target = Urls.target("postgres://u@h/a");
    AtomicInteger attempts = new AtomicInteger();
    ConnectionPool<Counted> pool =
        new ConnectionPool<>(
            target,
            settings,
            new IdleConnections<>(
                lease -> {
                  if (attempts.incrementAndGet() != 2) {
                    throw Connecting.network(target, new IOException());
                  }
                  return new Counted();
                }));
    ConnectionPool.Exchange<Counted, Boolean> broken =
        connection -> {
          throw new IOException();
        };
    assertThatThrownBy(() -> use(pool, Lease.Purpose.READ, 5000, broken))
        .hasMessageContaining("this port speaks")
        .hasMessageNotContaining("restarting");
    assertThatThrownBy(() -> use(pool, Lease.Purpose.READ, 5000, broken))
        .hasMessageContainingAll("It worked earlier", "may be restarting", "Try again")
        .hasMessageNotContaining("sslmode");
  }
}
