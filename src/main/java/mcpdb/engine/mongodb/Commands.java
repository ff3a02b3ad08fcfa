package mcpdb.engine.mongodb;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.mongodb.MongoException;
import com.mongodb.client.MongoCollection;
import com.mongodb.client.MongoCursor;
import com.mongodb.client.MongoDatabase;
import com.mongodb.client.MongoIterable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import mcpdb.domain.call.Deferred;
import mcpdb.domain.call.Lease;
import mcpdb.domain.error.ErrorKind;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.target.ConnectionTarget;
import mcpdb.driver.Connecting;
import mcpdb.driver.DriverSettings;
import mcpdb.validation.document.CommandAllowlist;
import org.bson.BsonDocument;
import org.bson.BsonInt32;
import org.bson.BsonString;
import org.bson.BsonValue;
import org.bson.RawBsonDocument;

/**
 * The one way to the server: every command is judged by layer two, masked, limited in time, traced,
 * and can be cancelled.
 *
 * @param millis a limit on each command, where that is shorter than the lease's
 */
record Commands(Login login, Views views, ConnectionTarget target, Lease lease, long millis) {
  /** Starts the comment of reads that no user wrote. */
  static final String OWN = DriverSettings.CLIENT_NAME + " catalog";

  static final String ADMIN = "admin";

  /** Lets the server's answer to the watchdog arrive before the socket is given up. */
  private static final int GRACE_MILLIS = 300;

  /**
   * Above the greatest number of rows that a reply usually has, so that the first batch is the
   * last.
   */
  private static final int BATCH = 20_000;

  private static final Pattern DATABASE_NAME = Pattern.compile("[^/\\\\. \"$\\x00]{1,63}");

  Commands(Login login, Views views, ConnectionTarget target, Lease lease) {
    this(login, views, target, lease, Long.MAX_VALUE);
  }

  /** For the commands that are about the whole server. */
  Commands admin() {
    return new Commands(login, new Views(), target.withDatabase(ADMIN), lease);
  }

  /** A read that can be made side by side with others. */
  <T> Deferred<T> defer(Function<Commands, T> read) {
    return new Deferred<>(
        lease, own -> read.apply(new Commands(login, views, target, own, millis)));
  }

  /** The target's database, for the commands that need one. */
  String database() {
    if (target.database().isEmpty()) {
      throw ToolException.invalid(
          "no database is selected. Call list_databases, then use_database, or pass database.");
    }
    if (!DATABASE_NAME.matcher(target.database()).matches()) {
      throw Connecting.unknownDatabase(target);
    }
    return target.database();
  }

  /** The reply of a command that has no cursor. */
  JsonNode ask(BsonDocument command) {
    BsonDocument masked = masked(command);
    return Documents.tree(
        send(
            masked,
            OWN,
            (db, tag) -> {
              // Only an explain runs for long, and old servers take no comment on the other
              // commands.
              BsonDocument sent =
                  masked.containsKey("explain") ? masked.clone().append("comment", tag) : masked;
              return db.runCommand(sent, db.getReadPreference(), RawBsonDocument.class);
            }));
  }

  /**
   * All that a cursor about the server holds, where that is known to be little. It is not masked.
   */
  List<JsonNode> list(BsonDocument command) {
    List<JsonNode> all = new ArrayList<>();
    cursor(command, OWN, document -> all.add(Documents.tree(document)));
    return all;
  }

  /** A read that is worth only so much time. Returns false if that ran out first. */
  boolean briefly(BsonDocument command, long most, Predicate<RawBsonDocument> each) {
    try {
      new Commands(login, views, target, lease, most).stream(command, OWN, each);
      return true;
    } catch (ToolException e) {
      if (e.kind() == ErrorKind.TIMED_OUT && !lease.isOverdue()) {
        return false;
      }
      throw e;
    }
  }

  /** Hands over documents until {@code each} returns false. Returns whether there was one. */
  boolean stream(BsonDocument command, String label, Predicate<RawBsonDocument> each) {
    return cursor(masked(command), label, each);
  }

  /** A user's read. {@code each} also learns whether masks apply to it. */
  boolean read(BsonDocument command, BiPredicate<RawBsonDocument, Boolean> each) {
    BsonDocument masked = masked(command);
    boolean changed = !masked.equals(command);
    return cursor(masked, DriverSettings.CLIENT_NAME, document -> each.test(document, changed));
  }

  private BsonDocument masked(BsonDocument command) {
    CommandAllowlist.check(command);
    return MaskedRead.of(this, command, views.check(this, command));
  }

  private boolean cursor(BsonDocument command, String label, Predicate<RawBsonDocument> each) {
    return send(
        command,
        label,
        (db, tag) -> {
          boolean delivered = false;
          try (MongoCursor<RawBsonDocument> cursor = iterable(db, command, tag).cursor()) {
            for (boolean more = true; more && cursor.hasNext(); more = each.test(cursor.next())) {
              lease.checkActive();
              delivered = true;
            }
          } catch (MongoException e) {
            // A second attempt would hand over the first documents again.
            throw delivered && MongoFailures.isBrokenLink(e)
                ? MongoFailures.ofCommand(e, lease, target)
                : e;
          }
          return delivered;
        });
  }

  /**
   * The library's cursors keep to one session and connection. The server ends a batch at 16 MB,
   * whatever its count.
   */
  private static MongoIterable<RawBsonDocument> iterable(
      MongoDatabase db, BsonDocument command, BsonString tag) {
    String name = command.getFirstKey();
    MongoCollection<RawBsonDocument> collection =
        command.get(name) instanceof BsonString named
            ? db.getCollection(named.getValue(), RawBsonDocument.class)
            : null;

    return switch (name) {
      case "find" ->
          requireNonNull(collection)
              .find(command.getDocument("filter", new BsonDocument()))
              .projection(command.getDocument("projection", null))
              .sort(command.getDocument("sort", null))
              .skip(command.getInt32("skip", new BsonInt32(0)).getValue())
              .limit(command.getInt32("limit", new BsonInt32(0)).getValue())
              .batchSize(BATCH)
              .comment(tag);
      case "aggregate" -> {
        List<BsonDocument> stages =
            command.getArray("pipeline").stream().map(BsonValue::asDocument).toList();
        yield (collection == null
                ? db.aggregate(stages, RawBsonDocument.class)
                : collection.aggregate(stages))
            .hint(command.getDocument("hint", null))
            .batchSize(BATCH)
            .comment(tag);
      }
      case "listIndexes" -> requireNonNull(collection).listIndexes(RawBsonDocument.class);
      case "listCollections" ->
          db.listCollections(RawBsonDocument.class).filter(command.getDocument("filter"));
      default -> throw new IllegalArgumentException(name + " has no cursor");
    };
  }

  private <T> T send(
      BsonDocument command, String label, BiFunction<MongoDatabase, BsonString, T> work) {
    CommandAllowlist.check(command);
    String database = database();
    return login
        .pool()
        .use(
            lease,
            connection -> {
              Deployment link = connection.connect();
              long start = System.nanoTime();
              long limit = Math.min(millis, lease.remainingMillis() + GRACE_MILLIS);
              try {
                return work.apply(link.database(database, limit), connection.comment(label));
              } catch (MongoException e) {
                if (MongoFailures.isBrokenLink(e)) {
                  login.discard(link);
                  throw new IOException(e);
                }
                if (MongoFailures.isSilence(e) && lease.isOverdue()) {
                  connection.wentSilent();
                  login.discard(link);
                }
                throw MongoFailures.ofCommand(e, lease, target);
              } finally {
                lease.trace(ExtendedJson.write(command), start);
              }
            });
  }
}
