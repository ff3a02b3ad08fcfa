package mcpdb.engine.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import mcpdb.domain.call.Deferred;
import mcpdb.domain.call.Lease;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.rows.ResultColumn;
import mcpdb.domain.rows.RowCursor;
import mcpdb.driver.Connecting;
import mcpdb.testing.Calls;
import org.junit.jupiter.api.Test;

class SharedTripsTest {
  private final Lease lease = Calls.started();
  private final List<Set<String>> sent = new ArrayList<>();
  private final SharedTrips trips = new SharedTrips(this::serve);

  /** Answers each statement with its own text, in order, and stops at one that fails. */
  private void serve(List<Read> reads) {
    sent.add(reads.stream().map(Read::sql).collect(Collectors.toSet()));
    for (Read read : reads) {
      if (read.sql().equals("denied")) {
        throw ToolException.failed("no right");
      }
      if (read.sql().equals("offline")) {
        throw Connecting.cannotConnect("no link");
      }
      read.handler()
          .take(
              new RowCursor() {
                @Override
                public List<ResultColumn> columns() {
                  return ResultColumn.texts(List.of(read.sql()));
                }

                @Override
                public String[] next() {
                  return null;
                }
              });
    }
  }

  private Deferred<List<String>> reading(String... statements) {
    return new Deferred<>(
        lease,
        own -> {
          List<String> answers = new ArrayList<>();
          for (String sql : statements) {
            trips.read(
                List.of(
                    Read.whole(
                        Read.Purpose.CATALOG,
                        sql,
                        rows -> answers.add(rows.columns().get(0).name()))));
          }
          return answers;
        });
  }

  @Test
  void eachStepOfEveryPieceSharesOneTripHoweverThePiecesAreNested() {
    Deferred<List<String>> inner = reading("c1", "c2");
    Deferred<List<String>> outer =
        new Deferred<>(
            lease,
            own -> {
              trips.follow(List.of(reading("b1"), inner));
              return reading("b3").get();
            });
    trips.lead(List.of(reading("a1", "a2", "a3"), outer, reading()));
    assertThat(sent)
        .containsExactly(Set.of("a1", "b1", "c1"), Set.of("a2", "c2"), Set.of("a3", "b3"));
    assertThat(inner.get()).containsExactly("c1", "c2");
    assertThat(outer.get()).containsExactly("b3");
  }

  @Test
  void aFailureCostsOnlyThePieceThatSentTheStatement() {
    List<Deferred<List<String>>> pieces = List.of(reading("a"), reading("denied"), reading("c"));
    trips.lead(pieces);
    assertThat(pieces.get(0).get()).containsExactly("a");
    assertThatThrownBy(pieces.get(1)::get).hasMessage("no right");
    assertThat(pieces.get(2).get()).containsExactly("c");
  }

  @Test
  void aServerThatCannotBeReachedIsTriedOnce() {
    List<Deferred<List<String>>> pieces = List.of(reading("offline"), reading("offline"));
    trips.lead(pieces);
    assertThat(sent).hasSize(1);
    assertThat(pieces).allSatisfy(piece -> assertThatThrownBy(piece::get).hasMessage("no link"));
  }
}
