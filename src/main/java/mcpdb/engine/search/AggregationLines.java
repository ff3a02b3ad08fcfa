package mcpdb.engine.search;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import mcpdb.domain.rows.RowSink;
import mcpdb.json.Json;
import mcpdb.json.JsonSlice;

/**
 * Writes aggregations as {@code {"name":value}} lines, a line for each bucket so that the caps cut
 * between buckets. Single values go first, since a long list of buckets would crowd them out.
 */
final class AggregationLines {
  private static final String BUCKETS = "buckets";

  /** From here up, a double cannot hold every whole number. */
  private static final double INEXACT = 0x1p53;

  private final RowSink sink;
  private final Map<String, JsonSlice> bucketLists = new LinkedHashMap<>();
  private boolean anyEmpty;

  AggregationLines(RowSink sink) {
    this.sink = sink;
  }

  /** Returns whether any aggregation found nothing. */
  boolean write(JsonSlice aggregations) {
    aggregations.members().forEach(this::values);
    for (Map.Entry<String, JsonSlice> list : bucketLists.entrySet()) {
      if (!list.getValue().each((key, bucket) -> bucket(list.getKey(), key, bucket))) {
        sink.note(
            "cut in "
                + list.getKey()
                + ": ask for fewer buckets, or page with a composite aggregation");
        break;
      }
    }
    return anyEmpty;
  }

  private boolean bucket(String name, String key, JsonSlice bucket) {
    return line(name, key.isEmpty() ? bucket.compact() : JsonSlice.object(Map.of(key, bucket)));
  }

  private void values(String name, JsonSlice aggregation) {
    Map<String, JsonSlice> members = aggregation.members();
    if (members.isEmpty()) {
      line(name, aggregation.compact());
      return;
    }
    Map<String, JsonSlice> inner = new LinkedHashMap<>();
    JsonSlice buckets = members.get(BUCKETS);
    if (buckets == null) {
      // The lists under a single bucket, such as a filter's, are named by the engine's path syntax.
      if (members.containsKey("doc_count")) {
        members.forEach(
            (child, value) -> {
              if (value.members().containsKey(BUCKETS)) {
                inner.put(child, value);
              }
            });
        members.keySet().removeAll(inner.keySet());
      }
      anyEmpty |=
          members.containsKey("value")
              && List.of("null", "0", "0.0").contains(members.get("value").toString());
    } else if (buckets.each((key, bucket) -> false)) {
      anyEmpty = true;
    } else {
      members.remove(BUCKETS);
      bucketLists.put(name, buckets);
    }
    for (String count : List.of("doc_count_error_upper_bound", "sum_other_doc_count")) {
      if (String.valueOf(members.get(count)).equals("0")) {
        members.remove(count);
      }
    }
    if (members.containsKey("sum_other_doc_count")) {
      sink.note(name + " has more buckets than its size");
    }
    if (Stream.of("value", "min", "max", "sum")
        .map(metric -> members.getOrDefault(metric, JsonSlice.MISSING))
        .anyMatch(AggregationLines::isRounded)) {
      sink.note(
          name
              + " is computed in doubles, so its last digits may be wrong (a sort gives the exact least or greatest)");
    }
    if (!members.isEmpty()) {
      line(name, JsonSlice.object(members));
    }
    inner.forEach((child, value) -> values(name + ">" + child, value));
  }

  private static boolean isRounded(JsonSlice metric) {
    return metric.toString().contains("E") && Math.abs(metric.tree().doubleValue()) >= INEXACT;
  }

  private boolean line(String name, String value) {
    return sink.item("{" + Json.write(name) + ":" + value + "}");
  }
}
