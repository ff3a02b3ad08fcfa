package mcpdb.domain.health;

import mcpdb.domain.text.Texts;

/**
 * The time that the figures of statements cover.
 *
 * @param text as in "the last 24 hours"
 * @param seconds negative when unknown
 * @param cumulative whether the figures only grow, so that those of two moments can be subtracted
 */
public record Period(String text, double seconds, boolean cumulative) {
  public static Period since(String event, double seconds) {
    return new Period(
        "the " + (seconds < 0 ? "time" : Texts.duration(seconds)) + " since " + event,
        seconds,
        true);
  }

  public static Period last(double seconds) {
    return new Period("the last " + Texts.duration(seconds), seconds, false);
  }
}
