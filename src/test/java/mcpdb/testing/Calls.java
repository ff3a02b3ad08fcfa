package mcpdb.testing;

import java.util.List;
import java.util.Set;
import mcpdb.domain.call.Call;
import mcpdb.domain.call.Lease;
import mcpdb.domain.call.Limits;
import mcpdb.driver.ConnectionLimit;
import mcpdb.driver.DriverSettings;

/** What tests need to use a driver directly. */
public final class Calls {
  private Calls() {}

  /** With the default limits. Nothing on this side enforces its deadline. */
  public static Lease started() {
    return unwatched(Limits.DEFAULT);
  }

  public static Lease unwatched(Limits limits) {
    return new Lease(new Call(Call.Tracer.NONE), limits, Lease.Purpose.READ);
  }

  public static DriverSettings settings() {
    return new DriverSettings(
        Limits.DEFAULT.connectTimeoutMillis(), Set.of(), new ConnectionLimit());
  }

  /** Adds each text that is sent to the list. */
  public static Lease traced(List<String> sent) {
    Call.Tracer tracer =
        new Call.Tracer() {
          @Override
          public void sent(String statement, long nanos) {
            sent.add(statement);
          }
        };
    return new Lease(new Call(tracer), Limits.DEFAULT, Lease.Purpose.READ);
  }
}
