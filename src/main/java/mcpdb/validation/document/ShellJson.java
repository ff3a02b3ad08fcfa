package mcpdb.validation.document;

import java.util.HexFormat;
import java.util.List;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.text.Texts;
import org.bson.BsonArray;
import org.bson.BsonDocument;
import org.bson.BsonString;
import org.bson.BsonValue;

/**
 * Reads Extended JSON and the shell's literals. The library's own reader rounds long numbers, keeps
 * only the last of two equal keys, and ignores text after the value.
 */
public final class ShellJson {
  public static final int MAX_LENGTH = 4 << 20;

  /** MongoDB's own limit for a command is 200. */
  public static final int MAX_DEPTH = 180;

  private final String argument;
  private final String text;
  private int at;

  private ShellJson(String argument, String text) {
    this.argument = argument;
    this.text = text;
  }

  /** {@code argument} names the text in errors. */
  public static BsonValue parse(String argument, String text) {
    if (text.length() > MAX_LENGTH) {
      throw ToolException.refused(
          argument + " is longer than " + MAX_LENGTH + " characters. Split the read.");
    }
    ShellJson reader = new ShellJson(argument, text);
    try {
      BsonValue value = reader.value(0);
      reader.skipSpace();
      if (reader.at < text.length()) {
        throw reader.malformed("text follows the value");
      }
      return value;
    } catch (IllegalArgumentException e) {
      throw reader.malformed(Texts.brief(String.valueOf(e.getMessage()), 200));
    }
  }

  /** An empty text is the empty document. */
  public static BsonDocument document(String argument, String text) {
    if (text.isBlank()) {
      return new BsonDocument();
    }
    if (parse(argument, text) instanceof BsonDocument document) {
      return document;
    }
    throw ToolException.invalid(argument + " takes an object, as {\"field\":…}.");
  }

  /** An array of stages, or one stage alone. */
  public static BsonArray pipeline(BsonValue value) {
    BsonArray stages = value.isArray() ? value.asArray() : new BsonArray(List.of(value));
    if (!stages.stream().allMatch(BsonValue::isDocument)) {
      throw ToolException.invalid(
          "pipeline takes an array of stages, as [{\"$match\":{…}},{\"$count\":\"n\"}].");
    }
    return stages;
  }

  private BsonValue value(int depth) {
    if (depth > MAX_DEPTH) {
      throw ToolException.refused(
          argument + " is nested more than " + MAX_DEPTH + " deep. Flatten it.");
    }
    if (take('{')) {
      return Literals.unwrap(members(depth));
    }
    if (take('[')) {
      return elements(']', depth);
    }
    if (take('/')) {
      return regex();
    }
    if (isQuote()) {
      return new BsonString(string());
    }
    String word = word();
    if (word.equals("new")) {
      skipSpace();
      word = word();
    }
    return take('(') ? Literals.construct(word, elements(')', depth)) : Literals.word(word);
  }

  private BsonDocument members(int depth) {
    BsonDocument document = new BsonDocument();
    while (!take('}')) {
      String key = isQuote() ? string() : word();
      if (key.indexOf(0) >= 0) {
        throw malformed("a key holds a zero character");
      }
      if (document.containsKey(key)) {
        throw malformed(
            "the key "
                + Texts.brief(key, 80)
                + " stands twice in one object, so one would be lost; merge the two, or use $and");
      }
      if (!take(':')) {
        throw malformed("expected :");
      }
      document.put(key, value(depth + 1));
      separator('}');
    }
    return document;
  }

  private BsonArray elements(char close, int depth) {
    BsonArray array = new BsonArray();
    while (!take(close)) {
      array.add(value(depth + 1));
      separator(close);
    }
    return array;
  }

  private void separator(char close) {
    if (!take(',') && (at == text.length() || text.charAt(at) != close)) {
      throw malformed("expected , or " + close);
    }
  }

  private String word() {
    int start = at;
    while (at < text.length()
        && (Character.isLetterOrDigit(text.charAt(at)) || "$_.+-".indexOf(text.charAt(at)) >= 0)) {
      at++;
    }
    if (at == start) {
      throw malformed(at == text.length() ? "it ends too soon" : "unexpected " + text.charAt(at));
    }
    return text.substring(start, at);
  }

  private boolean isQuote() {
    return text.startsWith("\"", at) || text.startsWith("'", at);
  }

  private String string() {
    char quote = next();
    StringBuilder out = new StringBuilder();
    for (char c = next(); c != quote; c = next()) {
      out.append(c == '\\' ? escaped() : c);
    }
    return out.toString();
  }

  private char escaped() {
    char c = next();
    if (c == 'u') {
      return (char)
          HexFormat.fromHexDigits(new String(new char[] {next(), next(), next(), next()}));
    }
    int known = "\"'\\/bfnrt".indexOf(c);
    // JavaScript would drop the backslash, and so change what a pattern such as "\d" means.
    if (known < 0) {
      throw malformed("a backslash in a string must be doubled");
    }
    return "\"'\\/\b\f\n\r\t".charAt(known);
  }

  private BsonValue regex() {
    int start = at;
    boolean inClass = false;
    for (char c = next(); c != '/' || inClass; c = next()) {
      if (c == '\\') {
        next();
      }
      inClass = c == '[' || (inClass && c != ']');
    }
    String pattern = text.substring(start, at - 1);
    return Literals.regex(
        pattern, at < text.length() && Character.isLetter(text.charAt(at)) ? word() : "");
  }

  private char next() {
    if (at == text.length()) {
      throw malformed("it ends too soon");
    }
    return text.charAt(at++);
  }

  private boolean take(char c) {
    skipSpace();
    boolean found = at < text.length() && text.charAt(at) == c;
    at += found ? 1 : 0;
    return found;
  }

  private void skipSpace() {
    while (at < text.length()) {
      if (Character.isWhitespace(text.charAt(at))) {
        at++;
      } else if (text.startsWith("//", at)) {
        skipPast("\n");
      } else if (text.startsWith("/*", at)) {
        skipPast("*/");
      } else {
        return;
      }
    }
  }

  private void skipPast(String end) {
    int found = text.indexOf(end, at + 2);
    at = found < 0 ? text.length() : found + end.length();
  }

  private ToolException malformed(String problem) {
    return ToolException.invalid(
        argument + " cannot be read at character " + at + ": " + problem + ".");
  }
}
