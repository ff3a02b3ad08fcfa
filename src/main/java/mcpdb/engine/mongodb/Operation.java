package mcpdb.engine.mongodb;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static mcpdb.engine.mongodb.Documents.names;
import static mcpdb.engine.mongodb.Documents.text;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import mcpdb.domain.health.Session;
import mcpdb.domain.mask.CredentialNames;
import mcpdb.domain.mask.Masks;
import mcpdb.domain.mask.Passwords;
import mcpdb.domain.target.Secrets;
import mcpdb.json.JsonTrees;
import mcpdb.validation.document.MaskedPaths;

/** One entry of $currentOp, the profiler or the slow-query log, which name their fields alike. */
record Operation(JsonNode fields, Masks masks) {
  /** What drivers add to every command. */
  private static final Set<String> ENVELOPE =
      Set.of(
          "lsid",
          "txnNumber",
          "autocommit",
          "startTransaction",
          "cursor",
          "batchSize",
          "singleBatch",
          "maxTimeMS",
          "maxTimeMSOpOnly",
          "readConcern",
          "writeConcern",
          "ordered",
          "comment",
          "apiVersion",
          "shardVersion",
          "databaseVersion",
          "clientOperationKey",
          "mayBypassWriteBlocking");

  private static final Set<String> SUMMARIES =
      Set.of("$group", "$count", "$sortByCount", "$bucket", "$bucketAuto", "$facet");

  /** The server gives a long command as one text. */
  private static final Pattern TRUNCATED_SECRET =
      Pattern.compile(MaskExpression.PASSWORD, Pattern.CASE_INSENSITIVE);

  /** How long the server may take between two lines of its log. */
  private static final int CLOCK_MILLIS = 100;

  private JsonNode command() {
    return Stream.of("/cursor/originatingCommand", "/originatingCommand")
        .map(fields::at)
        .filter(JsonNode::isObject)
        .findFirst()
        .orElse(fields.path("command"));
  }

  String name() {
    return names(command()).findFirst().orElse("");
  }

  String namespace() {
    return isHidden() ? Secrets.MASK : text(fields.path("ns"));
  }

  private Protection protection() {
    return new Protection(masks, database());
  }

  private String database() {
    return text(fields.path("ns")).split("\\.", 2)[0];
  }

  /** A command's namespace may be only that of its database. */
  private String collection() {
    String collection = text(fields.path("ns")).replaceFirst("^[^.]*\\.?", "");
    String first = command().path(name()).asText();
    return collection.equals("$cmd") && first.matches("[\\w-]+") ? first : collection;
  }

  /** Whether it is a batch of writes, which the server records without their filters. */
  boolean isBareBatch() {
    return Set.of("update", "delete").contains(name()) && !command().has(name() + "s");
  }

  /** Whether it is the record of a write, with its filter, that took most of that batch's time. */
  boolean accountsFor(Operation batch) {
    return name().equals("q")
        && collection().equals(batch.collection())
        && database().equals(batch.database())
        && millis() >= batch.millis() / 2
        && !end().isAfter(batch.end())
        && !end()
            .isBefore(batch.end().minusMillis((long) (batch.millis() - millis()) + CLOCK_MILLIS));
  }

  private Instant end() {
    return SlowOperations.time(fields.at("/ts/$date"), Instant.EPOCH);
  }

  boolean isHidden() {
    return protection().hides(collection());
  }

  /** Under the operator's rules no value shows, since a command does not say where each belongs. */
  private JsonNode shown(String key, JsonNode value, MaskedPaths outer) {
    // The paths of a collection can start at any level of a command.
    MaskedPaths here = outer.and(protection().paths(collection()));
    if (value.isArray()) {
      return JsonTrees.MAPPER
          .createArrayNode()
          .addAll(value.valueStream().map(element -> shown(key, element, outer)).toList());
    }
    if (value.isObject() && !outer.isMasked()) {
      ObjectNode copy = JsonTrees.MAPPER.createObjectNode();
      value.forEachEntry(
          (name, member) ->
              copy.set(
                  upToMask(name, here),
                  shown(name, member, name.startsWith("$") ? outer : here.at(name))));
      return copy;
    }
    if (masks.hasRules()) {
      return TextNode.valueOf("?");
    }
    if (outer.isMasked()
        || (value.isTextual()
            && (key.equals("$truncated")
                ? TRUNCATED_SECRET.matcher(value.asText()).find()
                : CredentialNames.isCredential(key, value.asText())))) {
      return TextNode.valueOf(Secrets.MASK);
    }
    return value.isTextual() ? TextNode.valueOf(Passwords.mask(value.asText())) : value;
  }

  /** The names inside a masked field may be values. */
  private static String upToMask(String path, MaskedPaths paths) {
    for (int dot = path.indexOf('.'); dot > 0; dot = path.indexOf('.', dot + 1)) {
      if (paths.at(path.substring(0, dot)).isMasked()) {
        return path.substring(0, dot) + ".?";
      }
    }
    return path;
  }

  String plan() {
    return text(fields.path("planSummary"));
  }

  boolean scans() {
    return plan().contains("COLLSCAN");
  }

  /** A pipeline that sums up every document must read them all, whatever indexes there are. */
  boolean summarizesAll() {
    return names(command().at("/pipeline/0")).anyMatch(SUMMARIES::contains);
  }

  /**
   * Heartbeats and tailing cursors wait by design, and this server's catalog reads are no one's
   * workload.
   */
  boolean isBackground() {
    return Set.of("hello", "isMaster", "ismaster", "replSetHeartbeat").contains(name())
        || command().path("tailable").asBoolean()
        || fields.at("/cursor/tailable").asBoolean()
        || text(command().path("comment")).startsWith(Commands.OWN)
        || command().at("/pipeline/0").has("$changeStream");
  }

  String statement() {
    if (isHidden()) {
      return name() + " " + Secrets.MASK;
    }
    ObjectNode shown = JsonTrees.MAPPER.createObjectNode();
    names(command())
        .filter(key -> key.startsWith("$") ? key.equals("$truncated") : !ENVELOPE.contains(key))
        .forEach(
            key ->
                shown.set(
                    key,
                    key.equals(name()) && command().path(key).asText().equals(collection())
                        ? command().get(key)
                        : shown(key, command().get(key), MaskedPaths.NONE)));
    // An update or a delete is listed by its parts, without its collection.
    if (name().equals("q")) {
      return text(fields.path(fields.has("op") ? "op" : "type")) + " " + namespace() + " " + shown;
    }
    return shown.isEmpty() ? "" : shown.toString();
  }

  /** Equal for statements that differ only in their values. */
  String shape() {
    JsonNode hash = fields.path(fields.has("queryShapeHash") ? "queryShapeHash" : "queryHash");
    return String.join(
        " ",
        namespace(),
        name(),
        plan(),
        hash.asText(),
        hash.isMissingNode() ? names(command().path("q")).collect(joining(",")) : "");
  }

  /**
   * The server's id for its shape where that covers the collection, and otherwise a checksum of the
   * shape.
   */
  String statementId() {
    CRC32 sum = new CRC32();
    sum.update(shape().getBytes(UTF_8));
    String hash = text(fields.path("queryShapeHash"));
    return hash.length() >= 16 ? hash.substring(0, 16) : Long.toHexString(sum.getValue());
  }

  double millis() {
    return fields.path(fields.has("millis") ? "millis" : "durationMillis").asDouble();
  }

  boolean isActive() {
    return fields.path("active").asBoolean();
  }

  double seconds() {
    String micros = isActive() ? "/microsecs_running" : "/transaction/timeInactiveMicros";
    return fields.at(micros).asDouble(-1) / 1e6;
  }

  double transactionSeconds() {
    return fields.at("/transaction/timeOpenMicros").asDouble(-1) / 1e6;
  }

  boolean inTransaction() {
    return transactionSeconds() >= 0;
  }

  boolean holdsFsyncLock() {
    return text(fields.path("desc")).equals("fsyncLockWorker");
  }

  boolean waitsForLock() {
    return fields.path("waitingForLock").asBoolean();
  }

  /**
   * A write that meets an open transaction's document tries again and again, without waiting for a
   * lock.
   */
  boolean retriesWrite() {
    return isActive() && fields.path("writeConflicts").asDouble(-1) >= 10 && seconds() >= 1;
  }

  boolean isExclusive() {
    return Stream.of("Global", "Database", "Collection")
        .anyMatch(level -> List.of("W", "R").contains(text(fields.at("/locks/" + level))));
  }

  String id() {
    return text(fields.at(fields.has("opid") ? "/opid" : "/lsid/id/$uuid"));
  }

  Session session(List<String> blockedBy) {
    String stop =
        holdsFsyncLock()
            ? "db.fsyncUnlock()"
            : fields.has("opid")
                ? "db.killOp(" + fields.get("opid") + ")"
                : "db.adminCommand({killSessions:[{id:UUID(\"" + id() + "\")}]})";
    return Session.of(
            id(),
            isActive()
                ? Session.State.RUNNING
                : inTransaction() || holdsFsyncLock()
                    ? Session.State.IDLE_IN_TRANSACTION
                    : Session.State.IDLE,
            seconds())
        .user(text(fields.at("/effectiveUsers/0/user")))
        .transactionSeconds(transactionSeconds())
        .statement(holdsFsyncLock() ? "fsyncLock" : statement())
        .blockedBy(blockedBy)
        .waitsFor(
            waitsForLock()
                ? "a lock on " + namespace()
                : retriesWrite() ? "a document in " + namespace() : "")
        .stopCommand(stop)
        .application(text(fields.path("appName")))
        .host(
            text(fields.path(fields.has("client") ? "client" : "client_s"))
                .replaceFirst(":\\d+$", ""))
        .build();
  }
}
