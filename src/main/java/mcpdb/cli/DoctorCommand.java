package mcpdb.cli;

import java.io.PrintStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import mcpdb.config.Settings;
import mcpdb.connection.LeasedDriver;
import mcpdb.connection.Profile;
import mcpdb.domain.call.Lease;
import mcpdb.domain.call.Threads;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.health.Account;
import mcpdb.domain.target.ConnectionTarget;
import mcpdb.domain.target.Endpoint;
import mcpdb.domain.text.Texts;

/** {@code doctor}: tries every profile, and says what its account could do beyond reading. */
final class DoctorCommand {
  /** The exit statuses, worst first. */
  private enum Health {
    UNUSABLE(1),
    EXCESS_RIGHTS(3),
    SOUND(0);

    final int status;

    Health(int status) {
      this.status = status;
    }
  }

  private record Checkup(Health health, List<String> lines) {}

  private DoctorCommand() {}

  /** Excess rights change the exit status only if {@code strict}. */
  static int run(Application application, boolean strict, PrintStream out) {
    Settings settings = application.settings();
    settings.envFile().ifPresent(file -> out.println("Settings from " + file + "\n"));
    List<CompletableFuture<Checkup>> checkups =
        Stream.concat(settings.profiles().stream(), Stream.of(settings.initial()))
            .distinct()
            .map(
                profile ->
                    CompletableFuture.supplyAsync(
                        () -> examine(application, profile), Threads.WORKERS))
            .toList();
    Health worst = Health.SOUND;
    for (CompletableFuture<Checkup> pending : checkups) {
      Checkup checkup = pending.join();
      out.println(String.join("\n  ", checkup.lines()) + "\n");
      worst = Collections.min(List.of(worst, checkup.health()));
    }
    return worst == Health.EXCESS_RIGHTS && !strict ? 0 : worst.status;
  }

  private static Checkup examine(Application application, Profile profile) {
    ConnectionTarget target = profile.target();
    List<String> lines =
        new ArrayList<>(
            List.of(
                profile.name()
                    + (target == null ? "" : ": " + target.engine() + " " + target)
                    + " ("
                    + profile.origin()
                    + ")"));
    try {
      return new Checkup(
          application
              .toolbox()
              .supervise(
                  call ->
                      application
                          .drivers()
                          .lend(
                              profile.destination(),
                              call,
                              Lease.Purpose.READ,
                              db -> examine(db, lines))),
          lines);
    } catch (RuntimeException e) {
      lines.add(
          application
              .redactor()
              .redact(e instanceof ToolException failure ? failure.reply() : e.toString()));
      return new Checkup(Health.UNUSABLE, lines);
    }
  }

  private static Health examine(LeasedDriver db, List<String> lines) {
    String version = db.driver().version(db.lease());
    long fastest = Long.MAX_VALUE;
    for (int i = 0; i < 3; i++) {
      long start = System.nanoTime();
      db.driver().version(db.lease());
      fastest = Math.min(fastest, System.nanoTime() - start);
    }
    lines.add("reachable: " + version + ", round trip " + Texts.duration(fastest / 1e9));
    Account account = db.driver().account(db.lease());
    ConnectionTarget target = db.destination().target();
    if (target.isFile()) {
      lines.add("opened read-only; a file has no TLS and no accounts");
      return Health.SOUND;
    }
    lines.add("TLS: " + encryption(account, target));
    lines.addAll(account.cautions());
    String who = "account" + (account.user().isEmpty() ? "" : " " + account.user()) + ": ";
    boolean excess = account.superuser() || !account.excessRights().isEmpty();
    if (excess) {
      lines.add(
          who
              + "WARNING: "
              + (account.superuser()
                  ? "a superuser, so it can write"
                  : "it can " + String.join("; ", account.excessRights())));
    }
    if (!account.unchecked().isEmpty()) {
      lines.add(who + "not fully checked: " + account.unchecked());
    }
    if (!excess && account.unchecked().isEmpty()) {
      lines.add(who + "read-only");
      return Health.SOUND;
    }
    lines.add(
        "This server never writes, but only privileges stop everything. A least-privilege account:");
    account.leastPrivilege().lines().forEach(line -> lines.add("  " + line));
    return Health.EXCESS_RIGHTS;
  }

  private static String encryption(Account account, ConnectionTarget target) {
    if (account.encryption().isEmpty()) {
      // Behind a pooler, the server sees only the pooler's own link.
      return target.tls().mode().isRequired()
          ? "on, as far as a proxy in front of the server"
          : "off"
              + (target.endpoints().stream().allMatch(Endpoint::isLoopback)
                  ? ""
                  : ". WARNING: data crosses the network in the clear; add sslmode=verify-full");
    }
    return account.encryption()
        + switch (target.tls().mode()) {
          case VERIFY_FULL -> ", certificate and host name verified";
          case VERIFY_CA -> ", certificate verified but not the host name";
          case DISABLE, PREFER, REQUIRE -> ", certificate not verified (sslmode=verify-full would)";
        };
  }
}
