package mcpdb.cli;

import java.util.List;
import java.util.Optional;
import mcpdb.connection.LeasedDriver;
import mcpdb.domain.health.Account;
import mcpdb.domain.target.ConnectionTarget;
import mcpdb.domain.target.Endpoint;
import mcpdb.domain.text.Texts;
import mcpdb.driver.OldestVersions;

/** What {@code doctor} says of a connection, and of what its account could do beyond reading. */
final class AccountCheck {
  private AccountCheck() {}

  static Health examine(LeasedDriver db, List<String> lines) {
    String version = db.driver().version(db.lease());
    long fastest = Long.MAX_VALUE;
    for (int i = 0; i < 3; i++) {
      long start = System.nanoTime();
      db.driver().version(db.lease());
      fastest = Math.min(fastest, System.nanoTime() - start);
    }
    lines.add("reachable: " + version + ", round trip " + Texts.duration(fastest / 1e9));
    Optional<String> shortfall = OldestVersions.shortfall(db.engine(), version);
    if (shortfall.isPresent()) {
      lines.add("ERROR: " + shortfall.get());
      return Health.FAULTY;
    }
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
    if (!account.credentialStores().isEmpty()) {
      excess = true;
      lines.add(
          who
              + "WARNING: it can read credentials: "
              + String.join("; ", account.credentialStores()));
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
    return Health.DOUBTFUL;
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
