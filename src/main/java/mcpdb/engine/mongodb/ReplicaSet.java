package mcpdb.engine.mongodb;

import static mcpdb.engine.mongodb.Documents.text;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import mcpdb.domain.health.Finding;
import mcpdb.domain.health.Gauge;
import mcpdb.domain.health.Observed;
import mcpdb.domain.text.Texts;

/** Judges a replica set's members and its oplog. */
final class ReplicaSet {
  private static final double SHORT_WINDOW_SECONDS = 3600;

  private ReplicaSet() {}

  /** From the answer to replSetGetStatus. */
  static Observed<Void> members(JsonNode status) {
    JsonNode members = status.path("members");
    double newest = members.valueStream().mapToDouble(ReplicaSet::applied).max().orElse(0);
    List<Gauge> gauges = new ArrayList<>();
    List<Finding> findings = new ArrayList<>();
    for (JsonNode member : members) {
      String name = text(member.path("name"));
      String state = text(member.path("stateStr"));
      if (state.equals("SECONDARY")) {
        gauges.add(
            new Gauge(
                Gauge.Kind.REPLICATION_LAG,
                "secondary " + name,
                newest - applied(member),
                0,
                "Check its disk, its network and any long operation on it."));
      } else if (!state.equals("PRIMARY") && !state.equals("ARBITER")) {
        findings.add(
            Finding.warning(
                ("member "
                        + name
                        + " is "
                        + state
                        + " "
                        + Texts.brief(text(member.path("lastHeartbeatMessage")), 140))
                    .strip(),
                "Check that it is running, and read its log."));
      }
    }
    List<String> states = members.findValuesAsText("stateStr");
    int writing = 1 + Collections.frequency(states, "SECONDARY");
    int needed = status.path("writeMajorityCount").asInt();
    if (!states.contains("PRIMARY")) {
      findings.add(
          Finding.critical(
              "the replica set has no primary, so it takes no writes",
              "Bring a majority of its voting members back."));
    } else if (writing < needed) {
      findings.add(
          Finding.critical(
              "writes with w:majority hang: they need "
                  + needed
                  + " members with data, and "
                  + writing
                  + " is up",
              "Bring the member back, or take its vote away."));
    }
    return new Observed<>(List.of(), gauges, findings);
  }

  private static double applied(JsonNode member) {
    return member.at("/optime/ts/$timestamp/t").asDouble(-1);
  }

  /** From the answer to serverStatus. A young oplog is short too, but has never been truncated. */
  static Observed<Void> oplog(JsonNode status) {
    double window =
        status.at("/oplog/latestOptime/$timestamp/t").asDouble()
            - status.at("/oplog/earliestOptime/$timestamp/t").asDouble();
    return status.at("/oplogTruncation/truncateCount").asLong() > 0
            && window > 0
            && window < SHORT_WINDOW_SECONDS
        ? Observed.only(
            Finding.warning(
                "the oplog holds only "
                    + Texts.duration(window)
                    + " of writes, so a member that is away for longer needs a full resync",
                "Enlarge it with replSetResizeOplog."))
        : Observed.none();
  }
}
