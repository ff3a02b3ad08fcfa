package mcpdb.engine.redis;

import java.util.ArrayList;
import java.util.List;
import mcpdb.domain.health.Finding;
import mcpdb.domain.health.Gauge;
import mcpdb.domain.health.Observed;
import mcpdb.domain.text.Texts;

/** Judges a node's replicas, its link to its primary, and its view of the cluster. */
final class Replication {
  private static final long FAR_BEHIND_BYTES = 32 << 20;

  private Replication() {}

  static Observed<?> cluster(Info info) {
    String state =
        "cluster state "
            + info.text("cluster_state")
            + ": "
            + info.number("cluster_slots_ok")
            + " of 16384 slots served, "
            + Texts.count(info.number("cluster_known_nodes"), "node");
    return Observed.only(
        info.text("cluster_state").equals("ok") && info.number("cluster_slots_ok") == 16_384
            ? Finding.info(state)
            : Finding.critical(state, "CLUSTER NODES shows which nodes have failed."));
  }

  static Observed<?> replicas(Info info, String where) {
    List<Gauge> gauges = new ArrayList<>();
    List<Finding> findings = new ArrayList<>();
    String remedy = "Check the network between them, and both servers' logs.";
    if (!info.text("master_host").isEmpty()) {
      String primary = info.text("master_host") + ":" + info.text("master_port");
      findings.add(
          info.text("master_link_status").equals("up")
              ? Finding.info(
                  "this is a replica of "
                      + primary
                      + ", last heard from "
                      + info.number("master_last_io_seconds_ago")
                      + " s ago")
              : Finding.critical(
                  "this replica's link to "
                      + primary
                      + " is down"
                      + (info.number("master_sync_in_progress") > 0
                          ? " while it resynchronises"
                          : "")
                      + ", so its data is stale",
                  remedy));
    }
    for (Info replica : info.numbered("slave").values()) {
      String name = "replica " + replica.text("ip") + ":" + replica.text("port");
      long behind = Math.max(0, info.number("master_repl_offset") - replica.number("offset"));
      if (!replica.text("state").equals("online")) {
        findings.add(
            Finding.warning(
                name + " is still synchronising" + where + " (" + replica.text("state") + ")",
                remedy));
      } else if (behind >= FAR_BEHIND_BYTES && replica.number("lag") > 1) {
        findings.add(
            Finding.warning(
                name
                    + " is "
                    + Texts.bytes((double) behind)
                    + " behind, and has been silent for "
                    + replica.number("lag")
                    + " s",
                remedy));
      } else {
        gauges.add(
            new Gauge(
                Gauge.Kind.REPLICATION_LAG,
                name + " (" + Texts.bytes((double) behind) + " behind)",
                (double) replica.number("lag"),
                0,
                remedy));
      }
    }
    return new Observed<>(List.of(), gauges, findings);
  }
}
