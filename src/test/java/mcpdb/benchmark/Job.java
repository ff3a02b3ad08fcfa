package mcpdb.benchmark;

import static java.util.stream.Collectors.toSet;

import java.util.List;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import mcpdb.testing.Request;

/**
 * Something that a user asks for, and the calls with which each contestant gets it done.
 *
 * @param asked the user's words, which are all that a contestant knows at the start
 * @param answer regular expressions, each of which the successful replies must hold
 * @param ways the calls of each contestant, in the order of {@link Workplace#contestants}
 */
record Job(String name, String asked, List<String> answer, List<List<Request>> ways) {
  static final String QUESTION = "Answer a question";
  static final String TYPO = "Recover from a typo";
  static final String TUNING = "Tune a query";
  static final String INCIDENT = "Triage an incident";

  /**
   * A database in which the jobs are done, by ours and then the peers.
   *
   * @param names the names of its schema, none of which a call may use before it has been told
   */
  record Workplace(
      String engine, String url, Set<String> names, List<Contestant> contestants, List<Job> jobs) {}

  /** The words of a text that have an underscore, as the names of the jobs' schemas do. */
  static Set<String> namesIn(String text) {
    return Pattern.compile("\\b[a-z]+(_[a-z]+)+\\b")
        .matcher(text)
        .results()
        .map(MatchResult::group)
        .collect(toSet());
  }
}
