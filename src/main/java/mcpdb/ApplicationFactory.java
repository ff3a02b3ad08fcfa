package mcpdb;

import static java.util.Objects.requireNonNullElse;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import mcpdb.calllog.CallLogger;
import mcpdb.calllog.DebugLog;
import mcpdb.calllog.Redactor;
import mcpdb.cli.Application;
import mcpdb.config.EnvironmentConfigLoader;
import mcpdb.config.Settings;
import mcpdb.connection.ConnectPolicy;
import mcpdb.connection.ConnectionManager;
import mcpdb.connection.ConnectionRegistry;
import mcpdb.connection.ConnectionUrlParser;
import mcpdb.connection.DriverCache;
import mcpdb.connection.DriverProvider;
import mcpdb.domain.call.CallObserver;
import mcpdb.domain.target.Secrets;
import mcpdb.driver.ConnectionLimit;
import mcpdb.driver.DriverSettings;
import mcpdb.driver.Engine;
import mcpdb.driver.EngineCatalog;
import mcpdb.engine.clickhouse.ClickhouseEngine;
import mcpdb.engine.mongodb.MongoEngine;
import mcpdb.engine.mysql.MysqlEngine;
import mcpdb.engine.postgres.PostgresEngine;
import mcpdb.engine.redis.RedisEngine;
import mcpdb.engine.search.SearchEngine;
import mcpdb.engine.sqlite.SqliteEngine;
import mcpdb.engine.sqlserver.SqlServerEngine;
import mcpdb.tool.BaseTool;
import mcpdb.tool.TeamNotes;
import mcpdb.tool.Toolbox;
import mcpdb.tool.browse.CompareSchemasTool;
import mcpdb.tool.browse.DescribeTableTool;
import mcpdb.tool.browse.FindJoinsTool;
import mcpdb.tool.browse.ListDatabasesTool;
import mcpdb.tool.browse.ListTablesTool;
import mcpdb.tool.browse.SampleTableTool;
import mcpdb.tool.browse.SearchSchemaTool;
import mcpdb.tool.connections.ConnectTool;
import mcpdb.tool.connections.ListConnectionsTool;
import mcpdb.tool.connections.UseConnectionTool;
import mcpdb.tool.connections.UseDatabaseTool;
import mcpdb.tool.diagnosis.DiagnoseTool;
import mcpdb.tool.diagnosis.ExplainQueryTool;
import mcpdb.tool.query.AggregateTool;
import mcpdb.tool.query.Exports;
import mcpdb.tool.query.FindDocumentsTool;
import mcpdb.tool.query.RedisCommandTool;
import mcpdb.tool.query.RunQueryTool;
import mcpdb.tool.query.SearchTool;

/**
 * The composition root: the only class that wires things, and the only one that names a concrete
 * engine.
 */
public final class ApplicationFactory {
  public static final String VERSION =
      requireNonNullElse(
          ApplicationFactory.class.getPackage().getImplementationVersion(), "unpackaged");

  private ApplicationFactory() {}

  public static EngineCatalog engines() {
    List<Engine> engines = new ArrayList<>();
    engines.add(new PostgresEngine());
    engines.add(new MysqlEngine());
    engines.add(new SqliteEngine());
    engines.add(new SqlServerEngine());
    engines.add(new ClickhouseEngine());
    engines.add(new RedisEngine());
    engines.add(new MongoEngine());
    engines.addAll(SearchEngine.both());
    return new EngineCatalog(engines);
  }

  /** The arguments are those of {@link EnvironmentConfigLoader#load}. */
  public static Application create(
      Map<String, String> environment, Optional<Path> envFile, Optional<Path> fallbackFile) {
    Secrets secrets = new Secrets();
    Redactor redactor = new Redactor(secrets);
    EngineCatalog engines = engines();
    ConnectionUrlParser parser = new ConnectionUrlParser(engines, secrets);
    Settings settings =
        new EnvironmentConfigLoader(parser, SqliteEngine.SAMPLE)
            .load(environment, envFile, fallbackFile);
    if (settings.debug()) {
      DebugLog.switchOn(redactor);
    } else {
      DebugLog.switchOff();
    }
    ConnectionRegistry registry = new ConnectionRegistry(settings.profiles(), settings.initial());
    DriverSettings shared =
        new DriverSettings(
            settings.limits().connectTimeoutMillis(),
            settings.allowedFunctions(),
            new ConnectionLimit());
    DriverCache cache = new DriverCache(target -> engines.of(target).open(target, shared));
    DriverProvider drivers = new DriverProvider(registry, engines, cache);
    ConnectPolicy policy =
        new ConnectPolicy(settings.connectAllow(), settings.profiles(), Path.of(""));
    ConnectionManager manager =
        new ConnectionManager(registry, drivers, parser, policy, settings.limits());
    Exports exports = new Exports(settings.exportDir(), settings.exportLimits());
    TeamNotes notes = new TeamNotes();
    List<BaseTool> tools =
        List.of(
            new ListConnectionsTool(registry, drivers, settings.limits()),
            new ConnectTool(manager),
            new UseConnectionTool(manager),
            new UseDatabaseTool(manager),
            new ListDatabasesTool(drivers),
            new ListTablesTool(drivers),
            new SearchSchemaTool(drivers, notes),
            new DescribeTableTool(drivers, notes),
            new SampleTableTool(drivers),
            new FindJoinsTool(drivers, notes),
            new CompareSchemasTool(drivers),
            new RunQueryTool(drivers, exports),
            new FindDocumentsTool(drivers, exports),
            new AggregateTool(drivers, exports),
            new SearchTool(drivers),
            new RedisCommandTool(drivers),
            new ExplainQueryTool(drivers),
            new DiagnoseTool(drivers));

    Optional<CallLogger> log =
        settings.log().isOn()
            ? Optional.of(new CallLogger(settings.log(), redactor))
            : Optional.empty();
    return new Application(
        VERSION,
        settings,
        new Toolbox(
            tools,
            redactor::redact,
            settings::explain,
            log.isPresent() ? log.get() : CallObserver.NONE,
            settings.limits()),
        drivers,
        cache,
        redactor,
        log);
  }
}
