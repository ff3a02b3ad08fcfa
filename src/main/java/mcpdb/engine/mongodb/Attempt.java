package mcpdb.engine.mongodb;

import com.mongodb.client.MongoDatabase;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import mcpdb.domain.call.Lease;
import org.bson.BsonDocument;
import org.bson.BsonString;
import org.jspecify.annotations.Nullable;

/** One sending of a command, known at the server by its comment. */
final class Attempt implements Lease.Running {
  private static final int KILL_MILLIS = 2000;

  final BsonString tag;
  boolean delivered;
  private final Deployment link;
  private @Nullable Thread caller = Thread.currentThread();
  private boolean interrupted;

  Attempt(Deployment link, String label) {
    this.link = link;
    tag = new BsonString(label + " " + Long.toHexString(ThreadLocalRandom.current().nextLong()));
  }

  /** Every account may list and kill its own operations. */
  @Override
  public void cancel() {
    MongoDatabase admin = link.database(Commands.ADMIN, KILL_MILLIS);
    List<BsonDocument> own =
        List.of(
            Documents.doc("$currentOp", Documents.doc("localOps", true)),
            Documents.doc("$match", Documents.doc("command.comment", tag)),
            Documents.doc("$project", Documents.doc("opid", 1)));
    for (BsonDocument operation :
        admin.aggregate(own, BsonDocument.class).into(new ArrayList<>())) {
      admin.runCommand(
          Documents.doc("killOp", 1, "op", operation.get("opid")),
          admin.getReadPreference(),
          BsonDocument.class);
    }
  }

  /**
   * Ends a wait for a server or a connection. The library lends no socket to close, so a read of
   * one ends at its deadline.
   */
  @Override
  public synchronized void abort() {
    if (caller != null) {
      interrupted = true;
      caller.interrupt();
    }
  }

  synchronized void finish() {
    caller = null;
    if (interrupted) {
      Thread.interrupted();
    }
  }
}
