package mcpdb.testing;

import java.util.List;

/** Picks the statements out of a reply that advises indexes. */
public final class Advised {
  private Advised() {}

  public static List<String> statements(String reply) {
    return reply.lines().filter(line -> line.matches("(CREATE|ALTER TABLE) .*;")).toList();
  }

  /** The name of the index that a statement creates. */
  public static String name(String statement) {
    return statement.replaceFirst("^CREATE (?:VECTOR )?INDEX (?:CONCURRENTLY )?(\\S+) .*", "$1");
  }

  /** The id of the first statement in a reply of slow_queries whose line holds the text. */
  public static String id(String reply, String text) {
    return reply
        .lines()
        .filter(line -> line.contains(text) && line.contains("query_id="))
        .findFirst()
        .orElseThrow(() -> new AssertionError(reply))
        .replaceFirst(".*query_id=([-\\w]+).*", "$1");
  }
}
