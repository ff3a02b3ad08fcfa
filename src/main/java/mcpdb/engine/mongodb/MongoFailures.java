package mcpdb.engine.mongodb;

import com.mongodb.MongoCommandException;
import com.mongodb.MongoConfigurationException;
import com.mongodb.MongoConnectionPoolClearedException;
import com.mongodb.MongoException;
import com.mongodb.MongoExecutionTimeoutException;
import com.mongodb.MongoIncompatibleDriverException;
import com.mongodb.MongoSecurityException;
import com.mongodb.MongoServerUnavailableException;
import com.mongodb.MongoSocketException;
import com.mongodb.MongoTimeoutException;
import java.net.SocketTimeoutException;
import java.util.Set;
import java.util.regex.Matcher;
import mcpdb.domain.call.Lease;
import mcpdb.domain.error.ErrorKind;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.mask.Masks;
import mcpdb.domain.target.ConnectionTarget;
import mcpdb.domain.text.Texts;
import mcpdb.driver.Connecting;

/** Words the library's exceptions. */
final class MongoFailures {
  private static final int UNAUTHORIZED = 13;
  private static final int ATLAS_ERROR = 8000;
  static final int TIME_LIMIT = 50;

  /**
   * The member is stepping down, recovering or stopping. A find hides the library's own classes for
   * these.
   */
  private static final Set<Integer> STATE_CHANGES =
      Set.of(91, 189, 10058, 10107, 11600, 11602, 13435, 13436);

  private static final int MOST_QUOTED = 600;

  /** The account lacks a right. */
  static final class Denied extends ToolException {
    Denied(String message) {
      super(ErrorKind.QUERY_FAILED, message);
    }
  }

  private MongoFailures() {}

  /** Whether a new connection, perhaps to a new primary or with a new password, may succeed. */
  static boolean isBrokenLink(MongoException failure) {
    return failure instanceof MongoSocketException
        || STATE_CHANGES.contains(failure.getCode())
        || failure instanceof MongoConnectionPoolClearedException
        || failure instanceof MongoServerUnavailableException
        || failure instanceof MongoSecurityException;
  }

  /** Whether time ran out without a word from the server. */
  static boolean isSilence(MongoException failure) {
    return failure instanceof MongoTimeoutException
        && !(failure.getCause() instanceof MongoExecutionTimeoutException);
  }

  static ToolException ofConnecting(Throwable failure, ConnectionTarget target) {
    if (failure instanceof MongoSecurityException security
        && !(failure.getCause() instanceof MongoSocketException)) {
      String source =
          security.getCredential() == null
              ? ""
              : " The account was sought in the database "
                  + security.getCredential().getSource()
                  + " (authSource).";
      return Connecting.login(
          target,
          (failure.getCause() instanceof MongoCommandException rejection
                  ? rejection.getErrorMessage().replaceFirst("\\.?$", ".")
                  : "Authentication failed.")
              + source);
    }
    if (failure instanceof MongoConfigurationException && target.scheme().equals(MongoEngine.SRV)) {
      return Connecting.cannotConnect(
          "the DNS records of the host name "
              + target.address()
              + " cannot be used: "
              + failure.getMessage()
              + ". Check its spelling, or use the mongodb:// form.");
    }
    if (failure instanceof MongoIncompatibleDriverException) {
      return Connecting.cannotConnect(
          "the server at "
              + target.address()
              + " is not a version that the tools speak to. They need MongoDB "
              + MongoEngine.OLDEST
              + " or later. "
              + failure.getMessage());
    }
    if (failure instanceof IllegalArgumentException
        || failure instanceof MongoConfigurationException) {
      return Connecting.cannotConnect(
          "the URL does not work for " + target.address() + ": " + failure.getMessage());
    }
    return Connecting.network(
        target, failure instanceof MongoTimeoutException ? new SocketTimeoutException() : failure);
  }

  static ToolException ofCommand(MongoException failure, Lease lease, ConnectionTarget target) {
    lease.checkActive();
    if (failure instanceof MongoTimeoutException || failure.getCode() == TIME_LIMIT) {
      return lease.timedOut();
    }
    if (isBrokenLink(failure)) {
      return Connecting.lost(target);
    }
    if (!(failure instanceof MongoCommandException error)) {
      return ToolException.failed(Texts.brief(String.valueOf(failure.getMessage()), MOST_QUOTED));
    }
    String code =
        " ["
            + (error.getErrorCodeName().startsWith("Location")
                    ? ""
                    : error.getErrorCodeName() + " ")
                .stripLeading()
            + error.getErrorCode()
            + "]";
    String message = error.getErrorMessage();
    Matcher use = UseCheck.FAILED.matcher(message);
    if (use.find()) {
      return Masks.refusal(use.group(1), "a field of " + Texts.brief(use.group(2), 120));
    }
    if (error.getErrorCode() == UNAUTHORIZED && target.user().isEmpty()) {
      return Connecting.login(target, "the server requires one, and the URL names no user.");
    }
    if (error.getErrorCode() == UNAUTHORIZED
        || (error.getErrorCode() == ATLAS_ERROR && message.contains("not allowed"))) {
      // The server goes on to repeat the whole command.
      return new Denied(
          Texts.brief(message.replaceFirst("(?s) \\{ (\\w+: [^,]*),.*", " $1"), MOST_QUOTED)
              + code
              + ". This account lacks the right; list_tables shows what it can read.");
    }
    return ToolException.failed(Texts.brief(message, MOST_QUOTED) + code);
  }
}
