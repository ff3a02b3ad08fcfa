package mcpdb.engine.redis;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.regex.Pattern;
import mcpdb.domain.catalog.TableName;
import mcpdb.domain.mask.CredentialNames;
import mcpdb.domain.mask.Passwords;
import mcpdb.domain.target.Secrets;
import mcpdb.validation.keyvalue.Command;
import mcpdb.validation.keyvalue.ServerSecrets;

/** Masks the commands of other clients, as the slow log holds them. */
final class LoggedCommands {
  /** Their first argument is free text, where that of the others is a key or a subcommand. */
  private static final Pattern START_WITH_TEXT =
      Pattern.compile("ECHO|PING|KEYS|EVAL(_RO)?|.*SUBSCRIBE|S?PUBLISH");

  private static final Pattern SHORTENED = Pattern.compile("\\.\\.\\. \\(\\d++ more bytes\\)$");

  private LoggedCommands() {}

  static Command mask(Command logged, KeyRules rules) {
    Command command = ServerSecrets.withoutPasswords(logged);
    if (rules.masks().hasRules()) {
      command = outline(command, rules);
    }
    boolean guarded = rules.masks().guardsNames() && !KnownFlags.isReadOnly(command);
    List<String> words = new ArrayList<>();
    for (int i = 0; i < command.size(); i++) {
      String word = Passwords.mask(command.word(i));
      if (guarded && i > 1) {
        word =
            rules.guards(command.word(i - 1), word)
                ? Secrets.MASK
                : CredentialNames.maskMembers(word, new HashSet<>());
      }
      words.add(word);
    }
    return new Command(words);
  }

  /**
   * Only the name and the first key. A script or a later RENAME can take any argument to a
   * protected key, and the log says neither that nor which database a command ran in.
   */
  private static Command outline(Command command, KeyRules rules) {
    String first = KeyRules.text(command.word(1));
    boolean withheld =
        START_WITH_TEXT.matcher(command.keyword(0)).matches()
            || SHORTENED.matcher(first).find()
            || rules.masks().onlyIn("").hides(TableName.of(first));
    int kept = withheld ? 1 : 2;
    return command.size() > kept
        ? command.without(kept, command.size()).append(Secrets.MASK)
        : command;
  }
}
