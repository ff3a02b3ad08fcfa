package mcpdb.engine.clickhouse;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import mcpdb.domain.call.Lease;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.text.Texts;
import mcpdb.driver.Connecting;
import mcpdb.engine.sql.Row;
import mcpdb.validation.sql.ReadOnlyQueryValidator;

/**
 * Layer two: the settings that go with each read. An account refuses a read that sets what it may
 * not change, so it is asked first.
 */
final class AccountSettings {
  private static final String READONLY = "readonly";
  private static final String TIME_LIMIT = SettingsClause.TIME_LIMIT;

  /** Results cannot be read under other values. */
  private static final Map<String, String> REQUIRED =
      Map.of("format_tsv_null_representation", "\\N", "output_format_tsv_crlf_end_of_line", "0");

  private final Map<String, Row> settings = new HashMap<>();
  private final Map<String, String> always = new HashMap<>();
  private final List<String> warnings = new ArrayList<>();

  /** From the rows of {@code account_settings.sql}. */
  AccountSettings(Iterable<Row> rows) {
    rows.forEach(row -> settings.put(row.text("name"), row));
    // Sent even where it changes nothing, in case the account is given more rights later.
    always.put(READONLY, value(READONLY).equals("2") ? "2" : "1");
    // That hides the account's own value, which doctor asks for.
    always.put("param_account_readonly", value(READONLY));
    REQUIRED.forEach(
        (name, wanted) -> {
          if (settings.containsKey(name) && !value(name).equals(wanted) && !set(name, wanted)) {
            throw Connecting.cannotConnect(
                "this account's setting "
                    + name
                    + " keeps results from being read. Set it to "
                    + wanted
                    + ".");
          }
        });
    set("cancel_http_readonly_queries_on_client_close", "1");
    Row size = settings.get("max_query_size");
    if (size != null && !size.flag("changed") && size.text("max").isEmpty()) {
      set("max_query_size", String.valueOf(4L * ReadOnlyQueryValidator.MAX_CHARACTERS));
    }
    set("timeout_overflow_mode", "throw");
    settings.keySet().stream()
        .sorted()
        .filter(
            name ->
                name.endsWith("overflow_mode")
                    && !always.containsKey(name)
                    && !value(name).equals("throw"))
        .forEach(
            name -> warnings.add("may be partial: this account's " + name + " is " + value(name)));
  }

  /**
   * An account at {@code readonly=2} cannot be moved to 1, and can still insert into a table
   * function, such as a file.
   */
  boolean canInsertIntoFunctions() {
    return value(READONLY).equals("2");
  }

  private boolean set(String name, String value) {
    boolean possible = mayChange(name);
    if (possible) {
      always.put(name, value);
    }
    return possible;
  }

  private boolean mayChange(String name) {
    Row row = settings.get(name);
    return row != null && !row.flag(READONLY);
  }

  private String value(String name) {
    Row row = settings.get(name);
    return row == null ? "" : row.text("value");
  }

  Map<String, String> forRead(
      List<SettingsClause> preamble, HttpQuery read, Lease lease, Consumer<String> notes) {
    Map<String, String> sent = new HashMap<>();
    // There is no session, so what SET asks for goes with each request.
    for (SettingsClause setting : preamble) {
      if (!setting.isLimit()) {
        setting.requireHarmless();
      }
      sent.put(setting.name(), setting.value());
    }
    for (SettingsClause setting : read.settings()) {
      if (setting.nested()) {
        // The server applies a subquery's settings unchecked, even readonly=0.
        setting.requireHarmless();
      } else if (setting.isHarmless() && value(READONLY).equals("0")) {
        // Under readonly=1 a statement may only repeat a setting that came with its request.
        sent.put(setting.name(), setting.value());
      }
    }
    sent.putAll(always);
    limit(sent, TIME_LIMIT, lease.remainingMillis());
    Stream.concat(preamble.stream(), read.settings().stream())
        .filter(SettingsClause::isLimit)
        .forEach(setting -> lower(sent, setting.name(), setting.value(), lease));
    limit(sent, "lock_acquire_timeout", lease.lockTimeoutMillis());
    warnings.forEach(notes);
    return sent;
  }

  private void lower(Map<String, String> sent, String name, String wanted, Lease lease) {
    boolean time = name.equals(TIME_LIMIT);
    double most = time ? lease.limits().queryTimeoutMillis() / 1000.0 : Double.MAX_VALUE;
    Row own = settings.get(name);
    if (own != null && own.figure("value") > 0) {
      most = Math.min(most, own.figure("value"));
    }
    if (Double.parseDouble(wanted) > most) {
      throw ToolException.refused(
          "SETTINGS "
              + name
              + " would lift the limit of "
              + Texts.number(most)
              + (time ? " s" : "")
              + ". Lower it, or leave it out.");
    }
    if (mayChange(name)) {
      sent.put(name, wanted);
    }
  }

  /** Only ever lowers the account's own limit, and stays within its constraints. */
  private void limit(Map<String, String> sent, String name, long millis) {
    Row row = settings.get(name);
    if (row != null && mayChange(name)) {
      double seconds = Math.max(Math.ceil(millis / 1000.0), row.figure("min"));
      seconds = row.figure("max") > 0 ? Math.min(seconds, row.figure("max")) : seconds;
      if (row.figure("value") <= 0 || seconds < row.figure("value")) {
        sent.put(name, BigDecimal.valueOf(seconds).stripTrailingZeros().toPlainString());
      }
    }
  }
}
