package mcpdb.domain.mask;

import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import mcpdb.domain.target.Secrets;
import mcpdb.domain.text.Words;

/** Tells the names that plainly say that their value is a credential. */
public final class CredentialNames {
  private static final List<String> STEMS =
      List.of("pass", "pwd", "secret", "token", "key", "otp", "credential");

  /** Over the name's lower-case words, between underscores. */
  private static final Pattern CREDENTIAL =
      Pattern.compile(
          "(?!(?:has|is|use|uses|require|requires|allow|must|needs?|show|hide|with|no)_)(?:\\w*_)?"
              + "(?:(?:password|passwd|passphrase|pwd|user_pass|secret|otp_seed|credentials?|(?:api|access|secret|private|signing|encryption|master|session)_?key|(?:api|access|refresh|auth)token)\\d?"
              + "|(?<!^|page_|next_|continuation_|sync_|resume_|cursor_|search_|input_|output_|last_|first_|per_)token|token(?=_))"
              + "(?:_(?:hash|hashed|digest|salt|encrypted|crypt|enc|cipher|ciphertext|value|secret|base|new|old|current|confirmation|plain))*|(?:\\w*_)?(?:pass|pw|password)_?hash");

  /**
   * Names in which the words run together, as PGPASSWORD, and which no column is likely to have.
   */
  private static final Pattern JOINED =
      Pattern.compile(
          "[a-z]*(?:password|passwd|pwd|secret|accesskey|apikey)|requirepass|masterauth");

  private static final Pattern AUTHORIZATION = Pattern.compile("(?is)(?:basic|bearer|apikey) .+");
  private static final Pattern COOKIE_HEADER = Pattern.compile("(?i)(?:set-)?cookie");
  private static final Pattern TOKEN_VALUE = Pattern.compile("\\S{16,}");
  private static final Pattern MEMBER =
      Pattern.compile(
          "\"((?:[^\"\\\\]++|\\\\.)*+)\"(\\s*+:\\s*+(?:\\{\\s*+\"\\$binary\"\\s*+:\\s*+\\{\\s*+\"base64\"\\s*+:\\s*+)?\"((?:[^\"\\\\]++|\\\\.)*+)\")?");

  private static final Pattern TEXT = Pattern.compile("\"((?:[^\"\\\\]++|\\\\.)*+)\"");
  private static final Pattern LIST_OF_TEXTS =
      Pattern.compile("\\s*+:\\s*+\\[(?:" + TEXT + "|null|[\\s,])*+]");

  private CredentialNames() {}

  public static boolean isCredential(String name) {
    return hasAny(name, STEMS) && CREDENTIAL.matcher(String.join("_", Words.of(name))).matches();
  }

  /** A bare {@code token} may be a word of a text, so there the value has to look like one. */
  public static boolean isCredential(String name, String value) {
    return isCredential(name)
        || (name.equalsIgnoreCase("token") && TOKEN_VALUE.matcher(value).matches());
  }

  /** The same for an option or a setting, where a bare {@code token} is no word of a text. */
  public static boolean namesSecret(String name) {
    return name.equalsIgnoreCase("token") || holdsSecret(name, "");
  }

  /** The same for a name in a statement, which may be a column's or an option's. */
  static boolean holdsSecret(String name, String value) {
    return isCredential(name, value)
        || JOINED.matcher(String.join("_", Words.of(name))).matches()
        || (name.equalsIgnoreCase("authorization") && AUTHORIZATION.matcher(value).matches())
        || (COOKIE_HEADER.matcher(name).matches() && value.contains("="));
  }

  /**
   * * The JSON with only the texts of such members replaced. Their names are added to {@code
   * masked}.
   */
  public static String maskMembers(String json, Set<String> masked) {
    if (!hasAny(json, STEMS)) {
      return json;
    }
    StringBuilder out = new StringBuilder();
    int copied = 0;
    for (Matcher member = MEMBER.matcher(json); member.find(); ) {
      if (member.group(3) != null && isCredential(member.group(1), member.group(3))) {
        out.append(json, copied, member.start(3)).append(Secrets.MASK);
        copied = member.end(3);
        masked.add(member.group(1));
      } else if (json.startsWith(":[", member.end()) || json.startsWith(": [", member.end())) {
        Matcher list = LIST_OF_TEXTS.matcher(json).region(member.end(), json.length());
        Matcher text =
            TEXT.matcher(json).region(member.end(), list.lookingAt() ? list.end() : member.end());
        while (text.find()) {
          if (isCredential(member.group(1), text.group(1))) {
            out.append(json, copied, text.start(1)).append(Secrets.MASK);
            copied = text.end(1);
            masked.add(member.group(1));
          }
        }
      }
    }
    return out.append(json, copied, json.length()).toString();
  }

  /** Every document of an export passes here, and a pattern would take ten times as long. */
  static boolean hasAny(String text, List<String> stems) {
    String lower = text.toLowerCase(Locale.ROOT);
    for (String stem : stems) {
      if (lower.contains(stem)) {
        return true;
      }
    }
    return false;
  }

  /** Whether some value would be a secret under this name. */
  static boolean mayHoldSecret(String name) {
    return namesSecret(name)
        || name.equalsIgnoreCase("authorization")
        || COOKIE_HEADER.matcher(name).matches();
  }
}
