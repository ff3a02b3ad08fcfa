package mcpdb.schema.join;

import java.util.Collection;
import java.util.Set;
import java.util.stream.Stream;
import mcpdb.domain.text.Words;

/**
 * What ordinary English words say about a key. Everything else is learnt from the schema at hand.
 */
final class Vocabulary {
  /** What the people who use an application are called. */
  static final Set<String> PEOPLE = stems("user member account person employee staff admin");

  /** The person whom a row belongs to. */
  static final Set<String> OWNERS =
      stems("author owner poster creator reporter submitter sender starter actor");

  /** Other people that a row names. */
  static final Set<String> PARTICIPANTS =
      stems(
          "assignee assigned handler editor reviewer approver recipient receiver manager moderator rep agent by uid");

  /** A row of the same table. */
  static final Set<String> ANCESTORS = stems("parent father manager supervisor boss reports");

  /** Marks a key that records what happened to a row, and not what the row belongs to. */
  static final Set<String> INCIDENTAL =
      stems(
          "by last latest first previous prev next updated update modified modif modifier write deleted delete closed canceled cancelled edited editor default old original origin source target moved copied duplicated merged cover main primary current new");

  /** Names a table whose rows are the relation between two others. */
  static final Set<String> RELATIONS =
      stems(
          "to x has in of link rel relation relationship map mapping assoc association ref xref join lnk member membership ownership item line detail det assignment entry stock enrollment enrolment participant participation registration subscription attendance");

  /** Names a table that records passing events or copies. */
  private static final Set<String> TRACES =
      stems(
          "log history audit archive backup bak old tmp temp cache index idx stat statistic aggregated visit viewed track watch queue draft snapshot replica copy deleted");

  /** Ends the name of a column that says which table its neighbour refers to. */
  static final Set<String> KINDS = stems("type kind model module class table");

  /** Names a reference without saying to what. */
  static final Set<String> ANYTHING =
      stems(
          "object obj entity item target source from to ref reference instance element resource record foreign rel related subject cur");

  /** Names a text that many tables have, each in its own sense. */
  static final Set<String> LABELS =
      stems(
          "name title label description value type status key code slug url path note comment remark memo");

  /** Ends the name of a key that people use, and that is seldom the primary one. */
  static final Set<String> CODES = Set.of("key", "code", "no", "number", "num");

  static final Set<String> COUNTS = Set.of("count", "cnt", "total");

  private Vocabulary() {}

  private static Set<String> stems(String words) {
    return Set.copyOf(Words.stems(words));
  }

  static boolean any(Collection<String> words, Set<String> among) {
    return words.stream().anyMatch(among::contains);
  }

  static boolean isPerson(String stem) {
    return (PEOPLE.contains(stem) && !stem.equals("account"))
        || OWNERS.contains(stem)
        || PARTICIPANTS.contains(stem);
  }

  /**
   * Whether a word is formed as those for someone who does something are: {@code tester}, {@code
   * executor}.
   */
  static boolean isAgent(String stem) {
    return stem.length() > 5 && (stem.endsWith("er") || stem.endsWith("or"));
  }

  /** Also where a long name is written in one word. */
  static boolean isTrace(String stem) {
    return TRACES.contains(stem)
        || (stem.length() > 8 && Stream.of("log", "histor", "archiv").anyMatch(stem::endsWith));
  }
}
