package mcpdb.testing;

import mcpdb.domain.Call;
import mcpdb.domain.Limits;

/** Calls for tests that use a driver directly. */
public final class Calls {
  private Calls() {}

  /** With the default limits, and no watchdog. */
  public static Call started() {
    Call call =
        new Call(
            Call.Tracer.NONE,
            new Call.Supervisor() {
              @Override
              public void watch(Call watched, Runnable heartbeat) {}

              @Override
              public void release(Call watched) {}
            });
    call.begin(Limits.DEFAULT);
    return call;
  }
}
