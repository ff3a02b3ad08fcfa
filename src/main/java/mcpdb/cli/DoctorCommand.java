package mcpdb.cli;

import java.io.PrintStream;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import mcpdb.config.Settings;
import mcpdb.connection.Destination;
import mcpdb.connection.DriverProvider;
import mcpdb.connection.Profile;
import mcpdb.domain.call.Threads;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.mask.Masks;
import mcpdb.domain.mask.Rule;
import mcpdb.domain.target.ConnectionTarget;

/** {@code doctor}: tries every profile, and reports on its account and its rules. */
final class DoctorCommand {
  /** {@code shared} is what the rules for every profile match in this one. */
  private record Checkup(Health health, List<String> lines, List<RuleMatch> shared) {}

  private final Application application;
  private final Settings settings;

  private DoctorCommand(Application application) {
    this.application = application;
    this.settings = application.settings();
  }

  /** Excess rights change the exit status only if {@code strict}. */
  static int run(Application application, boolean strict, PrintStream out) {
    return new DoctorCommand(application).report(out).status(strict);
  }

  private Health report(PrintStream out) {
    settings.envFile().ifPresent(file -> out.println("Settings from " + file + "\n"));
    ViewerCommand.directions(settings.log()).ifPresent(line -> out.println(line + "\n"));
    UnreadRules.warning(settings).ifPresent(warning -> out.println(warning + "\n"));
    List<CompletableFuture<Checkup>> checkups =
        Stream.concat(settings.profiles().stream(), Stream.of(settings.initial()))
            .distinct()
            .map(profile -> CompletableFuture.supplyAsync(() -> examine(profile), Threads.WORKERS))
            .toList();
    Health health = Health.SOUND;
    Map<Rule, RuleMatch> shared = new LinkedHashMap<>();
    for (CompletableFuture<Checkup> pending : checkups) {
      Checkup checkup = pending.join();
      out.println(String.join("\n  ", checkup.lines()) + "\n");
      health = health.and(checkup.health());
      checkup.shared().forEach(match -> shared.merge(match.rule(), match, RuleMatch::or));
    }
    for (RuleMatch match : shared.values()) {
      health = health.and(match.health());
      if (match.health() == Health.FAULTY) {
        out.println("ERROR: " + match.label() + " matches nothing in any profile that was read.");
      }
    }
    return health;
  }

  private Checkup examine(Profile profile) {
    ConnectionTarget target = profile.target();
    List<String> lines = new ArrayList<>();
    lines.add(
        profile.name()
            + (target == null ? "" : ": " + target.engine() + " " + target)
            + " ("
            + profile.origin()
            + ")");
    try {
      Destination destination = profile.destination();
      Health account = application.read(destination, db -> AccountCheck.examine(db, lines));
      DriverProvider drivers = application.drivers();
      RuleCheck rules =
          new RuleCheck(
              drivers.engine(destination).family(),
              request ->
                  application
                      .toolbox()
                      .supervise(call -> drivers.unfilteredCatalog(destination, call, request)));
      Health notes = NoteCheck.examine(application, destination, rules::catalog, lines);
      return examineRules(destination, rules, account.and(notes), lines);
    } catch (RuntimeException e) {
      lines.add(
          application
              .redactor()
              .redact(e instanceof ToolException failure ? failure.reply() : e.toString()));
      return new Checkup(Health.FAULTY, lines, List.of());
    }
  }

  private Checkup examineRules(
      Destination destination, RuleCheck check, Health soFar, List<String> lines) {
    Masks own = destination.profile().limits().masks();
    List<RuleMatch> matches;
    List<String> personal = List.of();
    try {
      matches = check.match(own);
      if (check.catalog().tables().isEmpty()) {
        lines.add(
            "It shows no table. If it should, check the database's name and the account's rights.");
      }
      personal = MaskSuggestions.rules(check.catalog(), application.drivers().masks(destination));
    } catch (ToolException e) {
      String reason = application.redactor().redact(e.reply());
      matches =
          Stream.concat(own.masked().stream(), own.hidden().stream())
              .map(rule -> new RuleMatch(rule, Health.DOUBTFUL, "was not checked"))
              .toList();
      lines.add("columns not read: " + reason);
    }
    Masks common = settings.limits().masks();
    Health health = soFar;
    List<RuleMatch> shared = new ArrayList<>();
    for (RuleMatch match : matches) {
      boolean forAll =
          common.masked().contains(match.rule()) || common.hidden().contains(match.rule());
      if (forAll) {
        shared.add(match);
      } else {
        health = health.and(match.health());
      }
      lines.add(
          (!forAll && match.health() == Health.FAULTY ? "ERROR: " : "")
              + match.label()
              + " "
              + match.text());
    }
    if (!personal.isEmpty()) {
      lines.add(
          "No rule covers these columns, whose names look personal or secret. To mask them, set:");
      lines.add("  " + MaskSuggestions.setting(settings, destination.profile(), personal));
    }
    return new Checkup(health, lines, shared);
  }
}
