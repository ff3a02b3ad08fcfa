package mcpdb.validation.sql;

/** The ways in which engines differ on where a string, name or comment ends. */
public enum Lexical {
  /** A backslash escapes the next character between single or double quotes. */
  BACKSLASH_ESCAPES,
  /** It does so between backticks too, and can spell any character of a quoted name. */
  BACKSLASH_ESCAPES_IN_NAMES,
  /** {@code E'…'} has backslash escapes, and {@code U&"…"} spells a name in code points. */
  PREFIXED_ESCAPES,
  /** {@code $tag$…$tag$}. */
  DOLLAR_QUOTES,
  BACKTICK_NAMES,
  /** Double quotes hold a string, not a name. */
  DOUBLE_QUOTED_STRINGS,
  /** {@code [name]}. */
  BRACKET_NAMES,
  /** {@code ]]} inside brackets is a bracket. */
  DOUBLED_BRACKET,
  NESTED_COMMENTS,
  /** {@code #} starts a comment. */
  HASH_COMMENTS,
  /** {@code //} starts a comment. */
  SLASH_COMMENTS,
  /** {@code --} starts a comment only before white space. */
  DASH_COMMENTS_NEED_SPACE,
  /**
   * Block comments that start with {@code !} or {@code M!} are run, and those with {@code +} are
   * hints.
   */
  EXECUTABLE_COMMENTS,
  /** {@code @name} and {@code @@name} are one token. */
  AT_VARIABLES,
  /**
   * {@code $ @ : # ?} start a parameter, which can swallow quotes and reads as NULL when unbound.
   */
  PARAMETERS,
  /** A name can start with a digit. */
  DIGIT_NAMES,
  /** Whatever directly follows {@code word.} is a name, as in {@code t.2fa}. */
  NAME_AFTER_DOT,
  /** Every character beyond ASCII is part of a name, spaces and quotes included. */
  ANY_CHARACTER_IN_NAMES
}
