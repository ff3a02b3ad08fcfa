package mcpdb.cli;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import mcpdb.config.MaskReader;
import mcpdb.config.Settings;
import mcpdb.connection.Profile;
import mcpdb.domain.catalog.Catalog;
import mcpdb.domain.catalog.Column;
import mcpdb.domain.catalog.Table;
import mcpdb.domain.catalog.TableName;
import mcpdb.domain.mask.CredentialNames;
import mcpdb.domain.mask.Masks;
import mcpdb.domain.text.Words;

/** Proposes rules for the columns whose names say that they hold personal data or credentials. */
final class MaskSuggestions {
  /**
   * Over a name's lower-case words, between underscores. It has to end in the thing itself, so that
   * {@code billing_email} counts and {@code email_sent_at} does not.
   */
  private static final Pattern PERSONAL =
      Pattern.compile(
          """
      (?!(?:has|is|show|hide|allow|use|send|notify|enable|require|include)_)
      (?:\\w*_)?
      (?: e_?mail | (?:tele|cell_?|mobile_?)?phone | mobile | fax | msisdn
        | (?:first|last|middle|given|family|maiden|full|legal|real|sur|fore|holder|cardholder)_?name
        | ssn | social_security | national_(?:id|insurance) | (?:tax|taxpayer)_?(?:id|number|code) | passport
        | driv(?:ers?|ing)_licen[cs]e | id_card | nino | cpf | aadhaa?r
        | dob | birth_?(?:date|day|place) | (?:date|place)_of_birth | born_(?:on|at)
        | addr | address | street | city | zip | zip_?code | post(?:al)?_?code | latitude | longitude
        | (?:credit|debit)_?card | (?:card|cc|account|routing)_?(?:number|num|no) | cvv | cvc | iban | bank_account
        | ip | ip_?(?:addr|address|v4|v6) | gender | salary
      )
      (?:e?s)?
      (?:_(?:address|number|num|no|line|normalized|canonical|encrypted|home|work|primary|secondary))*
      (?:_?\\d)?
      """,
          Pattern.COMMENTS);

  private static final Pattern FLAG =
      Pattern.compile("(?i)bool(ean)?|bit(\\(1\\))?|tinyint\\(1\\)");

  /** What a rule, a shell or a settings file would take for something else. */
  private static final Pattern ODD =
      Pattern.compile("[^\\p{L}\\p{N}_.:*@/-]|^\\.|\\.$|(?<=\\.)\\.");

  private MaskSuggestions() {}

  static boolean looksPersonal(String name) {
    return PERSONAL.matcher(String.join("_", Words.of(name))).matches();
  }

  /** Views and aliases are left out, since the rules for their tables cover them. */
  static List<String> rules(Catalog catalog, Masks inForce) {
    Set<String> rules = new LinkedHashSet<>();
    for (Table table : catalog.tables()) {
      TableName name = catalog.qualified(table.name());
      if (table.isView() || table.kind().equals("alias") || inForce.hides(name)) {
        continue;
      }
      List<String> chosen = new ArrayList<>();
      for (Column column : table.columns()) {
        // The guard on names covers a credential only until a query renames it.
        if ((looksPersonal(column.name()) || CredentialNames.isCredential(column.name()))
            && !FLAG.matcher(column.type()).matches()
            && !inForce.masks(name, column.name())
            && chosen.stream().noneMatch(parent -> column.name().startsWith(parent + "."))) {
          chosen.add(column.name());
          rules.add(ODD.matcher(table.name() + "." + column.name()).replaceAll("?"));
        }
      }
    }
    return List.copyOf(rules);
  }

  /** The line replaces the setting, so it repeats what that holds already. */
  static String setting(Settings settings, Profile profile, List<String> rules) {
    boolean alone = settings.profiles().size() == 1;
    String name = alone ? MaskReader.MASK : MaskReader.settingOf(MaskReader.MASK, profile.name());
    Masks masks = alone ? settings.limits().masks() : profile.limits().masks();
    List<String> entries = new ArrayList<>(masks.guardsNames() ? List.of() : List.of("none"));
    masks.masked().stream()
        .filter(rule -> rule.setting().equals(name))
        .forEach(rule -> entries.add(rule.text()));
    entries.addAll(rules);
    return name + "=" + String.join(",", entries);
  }
}
