package mcpdb.driver;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.net.ConnectException;
import java.net.NoRouteToHostException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.security.cert.CertificateException;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Future;
import java.util.function.Function;
import java.util.stream.Stream;
import javax.net.ssl.SSLException;
import mcpdb.domain.call.Lease;
import mcpdb.domain.call.Threads;
import mcpdb.domain.error.ErrorKind;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.error.UnknownNameException;
import mcpdb.domain.target.ConnectionTarget;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Opens connections within the connect limit, and words their failures alike on every engine. */
public final class Connecting {
  private static final Logger LOG = LoggerFactory.getLogger(Connecting.class);

  /** The port refused or hung up. The remedy depends on whether the same address has worked. */
  static final class LinkFailure extends ToolException {
    private final String what;

    private LinkFailure(String what, String remedy) {
      super(ErrorKind.CANNOT_CONNECT, what + " " + remedy);
      this.what = what;
    }

    ToolException afterWorking() {
      return withMessage(
          what
              + " It worked earlier, so the server may be restarting. Try again shortly; if it recurs, check that the server is running.");
    }
  }

  /** The server did not accept the password, which may have been replaced since it was read. */
  static final class Rejection extends ToolException {
    private Rejection(String message) {
      super(ErrorKind.CANNOT_CONNECT, message);
    }
  }

  private Connecting() {}

  /**
   * Runs {@code opener} on a thread of its own, since no library's time-out covers a name look-up
   * and a stalled login together. The lease's own clock stands still meanwhile. A connection that
   * arrives too late is closed.
   *
   * @param failure words whatever the opener throws, other than a {@link ToolException}
   */
  public static <T extends AutoCloseable> T open(
      Lease lease,
      ConnectionTarget target,
      Callable<T> opener,
      Function<Throwable, ToolException> failure) {
    CompletableFuture<T> opened = new CompletableFuture<>();
    int limit = lease.limits().connectTimeoutMillis();
    Future<?> alarm = Threads.after(limit, () -> opened.cancel(false));

    Threads.run(() -> deliver(opener, opened));
    lease.offTheClock(
        () -> {
          lease.await(opened);
          return alarm.cancel(false);
        });
    if (opened.cancel(false)) {
      lease.checkActive();
      throw noAnswer(target, " within " + limit + " ms");
    }
    try {
      return opened.join();
    } catch (CompletionException e) {
      LOG.debug("Cannot connect to {}", target, e.getCause());
      throw e.getCause() instanceof ToolException worded
          ? worded
          : failure.apply(requireNonNull(e.getCause()));
    }
  }

  private static <T extends AutoCloseable> void deliver(
      Callable<T> opener, CompletableFuture<T> opened) {
    try {
      T connection = opener.call();
      if (!opened.complete(connection)) {
        connection.close();
      }
    } catch (Throwable e) {
      opened.completeExceptionally(e);
    }
  }

  /** Words a failure of name, port or TLS, by the causes that the JDK gives for them. */
  public static ToolException network(ConnectionTarget target, Throwable failure) {
    Optional<String> fault =
        target.endpoints().stream()
            .flatMap(server -> target.route().fault(server).stream())
            .findFirst();
    if (fault.isPresent()
        && !hasCause(failure, SocketTimeoutException.class)
        && !hasCause(failure, CertificateException.class)) {
      return cannotConnect(fault.get());
    }
    Throwable root = failure;
    boolean tls = false;
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof UnknownHostException) {
        return cannotConnect(
            "the host name in "
                + target.address()
                + " was not found. Check its spelling, and the VPN if it is private.");
      }
      if (cause instanceof SocketTimeoutException || cause instanceof NoRouteToHostException) {
        return noAnswer(target, "");
      }
      if (cause instanceof ConnectException) {
        return new LinkFailure(
            "the port of " + target.address() + " refused the connection.",
            "Check the port, and that the server is running.");
      }
      tls |= cause instanceof SSLException || cause instanceof CertificateException;
      root = cause;
    }
    String detail = requireNonNullElse(root.getMessage(), "the connection was closed");
    return tls
        ? tls(target, detail)
        : new LinkFailure(
            "the link to " + target.address() + " failed: " + sentence(detail),
            "Check that this port speaks "
                + target.engine()
                + ", and whether it needs sslmode=require.");
  }

  public static boolean hasCause(Throwable failure, Class<? extends Throwable> type) {
    return Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
        .anyMatch(type::isInstance);
  }

  public static ToolException tls(ConnectionTarget target, String detail) {
    return cannotConnect(
        "TLS with "
            + target.address()
            + " failed: "
            + sentence(detail)
            + (detail.matches(
                    "(?is).*alert: (certificate_(required|unknown)|bad_certificate|unknown_ca).*")
                ? " The server wants a client certificate that it trusts: check sslcert and sslkey."
                : " Check sslmode, sslrootcert and the host name."));
  }

  public static ToolException login(ConnectionTarget target, String detail) {
    String what = "the login to " + target.address() + " was rejected: " + sentence(detail) + " ";
    if (detail.matches("(?is).*(client certificate|certificate authentication).*")) {
      return cannotConnect(
          what
              + (target.tls().identity() == null
                  ? "Name the client certificate and its key as sslcert and sslkey, in a profile's URL."
                  : "Check that sslcert is this user's, and from an authority that the server trusts."));
    }
    return new Rejection(what + target.credential().advice());
  }

  /** The server was reached, and said no for a reason of its own. */
  public static ToolException turnedDown(ConnectionTarget target, String detail, Object code) {
    return cannotConnect(
        target.address() + " turned the connection down: " + detail + " [" + code + "]");
  }

  public static ToolException unknownDatabase(ConnectionTarget target) {
    return new UnknownNameException(
        ErrorKind.CANNOT_CONNECT,
        "the database \""
            + target.database()
            + "\" does not exist on "
            + target.address()
            + ", or this account cannot open it.",
        UnknownNameException.Subject.DATABASE,
        target.database());
  }

  /** A connection that broke during a read, after the one retry. */
  public static ToolException lost(ConnectionTarget target) {
    return cannotConnect(
        "the link to "
            + target
            + " broke during the read, so no rows are shown. The server may be restarting, or an administrator may have ended the session. Try again; if it recurs, check the server and the network.");
  }

  public static ToolException cannotConnect(String message) {
    return new ToolException(ErrorKind.CANNOT_CONNECT, message);
  }

  public static ToolException noAnswer(ConnectionTarget target, String within) {
    String through = target.route().label().isEmpty() ? "" : " via " + target.route().label();
    return cannotConnect(
        target
            .credential()
            .delay()
            .or(target.route()::delay)
            .orElse(
                "no answer from "
                    + target.address()
                    + through
                    + within
                    + ". Check the host and port, the firewall and the VPN (DB_CONNECT_TIMEOUT_MS)."));
  }

  private static String sentence(String text) {
    return text.endsWith(".") ? text : text + ".";
  }
}
