package mcpdb.engine.mongodb;

import static mcpdb.engine.mongodb.Documents.doc;

import com.mongodb.client.MongoDatabase;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import mcpdb.domain.call.Lease;
import mcpdb.driver.EngineConnection;
import org.bson.BsonDocument;
import org.bson.BsonString;
import org.jspecify.annotations.Nullable;

/** The right to one socket of a login's client, for one command that is known by its comment. */
final class MongoConnection implements EngineConnection {
  private static final int KILL_MILLIS = 2000;

  private final Login login;
  private final Lease lease;
  private volatile @Nullable Deployment deployment;
  private volatile @Nullable BsonString comment;
  private boolean silent;
  private @Nullable Thread caller = Thread.currentThread();

  MongoConnection(Login login, Lease lease) {
    this.login = login;
    this.lease = lease;
  }

  /** Connects if need be. A cancellation never does, since it borrows only the place. */
  Deployment connect() {
    Deployment held = login.hold(lease);
    deployment = held;
    lease.checkActive();
    return held;
  }

  BsonString comment(String label) {
    BsonString unique =
        new BsonString(label + " " + Long.toHexString(ThreadLocalRandom.current().nextLong()));
    comment = unique;
    return unique;
  }

  @Override
  public boolean confirmsCancel() {
    return !silent;
  }

  /** The socket's own deadline passed without a word from the server. */
  void wentSilent() {
    silent = true;
  }

  @Override
  public void cancel() {
    Deployment running = deployment;
    BsonString tag = comment;
    if (running != null && tag != null) {
      login.pool().useToCancel(place -> kill(running.database(Commands.ADMIN, KILL_MILLIS), tag));
    }
  }

  /** Every account may list and kill its own operations. */
  private static boolean kill(MongoDatabase admin, BsonString tag) {
    List<BsonDocument> own =
        List.of(
            doc("$currentOp", doc("localOps", true)),
            doc("$match", doc("command.comment", tag)),
            doc("$project", doc("opid", 1)));
    List<BsonDocument> found = admin.aggregate(own, BsonDocument.class).into(new ArrayList<>());
    for (BsonDocument operation : found) {
      admin.runCommand(doc("killOp", 1, "op", operation.get("opid")), admin.getReadPreference());
    }
    return !found.isEmpty();
  }

  /**
   * Ends a wait for a server or a connection. The library lends no socket to close, so a read of
   * one ends at its deadline.
   */
  @Override
  public synchronized void abort() {
    if (caller != null) {
      caller.interrupt();
    }
  }

  @Override
  public boolean isReusable() {
    return false;
  }

  @Override
  public void close() {
    synchronized (this) {
      caller = null;
    }
    if (lease.isStopped()) {
      Thread.interrupted();
    }
    Optional.ofNullable(deployment).ifPresent(Deployment::close);
  }
}
