package mcpdb.advice;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import mcpdb.domain.health.Finding;
import mcpdb.domain.health.Session;
import org.junit.jupiter.api.Test;

class LockAdvisorTest {
  private static final Session IDLE =
      Session.of("1", Session.State.IDLE_IN_TRANSACTION, 40)
          .user("ann")
          .transactionSeconds(45)
          .statement("update t")
          .stopCommand("KILL 1;")
          .build();

  private static Session waiter(int id, double seconds, String... blockers) {
    return Session.of(String.valueOf(id), Session.State.RUNNING, seconds)
        .statement("select")
        .blockedBy(List.of(blockers))
        .waitsFor("t")
        .stopCommand("KILL " + id + ";")
        .build();
  }

  @Test
  void aChainIsTracedToItsRootAndOnlyThatIsToBeEnded() {
    assertThat(
            Shop.lines(LockAdvisor.advise(List.of(waiter(3, 30, "2"), waiter(2, 20, "1"), IDLE))))
        .containsExactly(
            """
        CRITICAL: 2 sessions wait for locks
        root blocker 1 (user ann), idle in transaction 40 s, transaction open 45 s, last statement: update t
          2 waits 20 s for t: select
            3 waits 30 s for t: select""",
            "Next: Have its owner commit or roll back, or end it, which undoes its work:\nKILL 1;");
  }

  @Test
  void aWaitOfAMomentIsShownButIsNoProblem() {
    Session holder =
        Session.of("1", Session.State.RUNNING, 0.01)
            .transactionSeconds(0.02)
            .statement("commit")
            .build();
    assertThat(LockAdvisor.advise(List.of(holder, waiter(2, 0.01, "1"))))
        .singleElement()
        .extracting(Finding::severity)
        .isEqualTo(Finding.Severity.NOTICE);
  }

  @Test
  void sessionsThatBlockNobodyAreNoFinding() {
    assertThat(LockAdvisor.advise(List.of(IDLE))).isEmpty();
  }

  @Test
  void aBlockerThatCannotBeSeenGetsNoCommandToEndIt() {
    assertThat(LockAdvisor.advise(List.of(waiter(2, 5, "9"))))
        .singleElement()
        .satisfies(
            finding -> {
              assertThat(finding.text())
                  .contains("1 session waits", "root blocker 9, which this account cannot see");
              assertThat(finding.nextStep()).isEqualTo("Have its owner commit or roll back.");
            });
  }

  @Test
  void aDeadlockIsBlamedOnOneOfItsOwnSessionsAndNotOnOneThatWaitsBehindIt() {
    assertThat(
            LockAdvisor.advise(
                List.of(
                    waiter(4, 50, "3"), waiter(3, 40, "1"), waiter(1, 2, "2"), waiter(2, 1, "1"))))
        .singleElement()
        .satisfies(
            finding -> {
              assertThat(finding.text())
                  .startsWith("3 sessions wait for locks, in a cycle\nroot blocker 1,");
              assertThat(finding.nextStep()).endsWith("KILL 1;");
            });
  }

  @Test
  void aLongQueueIsCountedInFullAndShownFromItsLongestWait() {
    List<Session> sessions = IntStream.range(10, 20).mapToObj(id -> waiter(id, id, "1")).toList();
    assertThat(LockAdvisor.advise(sessions).get(0).text())
        .startsWith("10 sessions wait")
        .contains("\n  19 waits")
        .endsWith("\n  14 waits 14 s for t: select\n  and 4 more");
  }
}
