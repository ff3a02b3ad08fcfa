package mcpdb.contract;

import java.util.LinkedHashMap;
import java.util.Map;
import mcpdb.engine.clickhouse.ClickhouseDatabase;
import mcpdb.engine.mongodb.MongoTestDatabase;
import mcpdb.engine.mysql.MysqlDatabase;
import mcpdb.engine.postgres.PostgresDatabase;
import mcpdb.engine.redis.RedisDatabase;
import mcpdb.engine.search.SearchDatabase;
import mcpdb.engine.sqlite.SqliteDatabase;

/** One test database of each engine that can be started here, which leaves SQL Server out. */
public final class EveryEngine {
  private EveryEngine() {}

  public static Map<String, TestDatabase> databases() {
    Map<String, TestDatabase> all = new LinkedHashMap<>();
    all.put("PostgreSQL", PostgresDatabase.INSTANCE);
    all.put("MySQL", MysqlDatabase.MYSQL);
    all.put("MariaDB", MysqlDatabase.MARIADB);
    all.put("SQLite", SqliteDatabase.INSTANCE);
    all.put("ClickHouse", ClickhouseDatabase.INSTANCE);
    all.put("MongoDB", MongoTestDatabase.INSTANCE);
    all.put("Redis", RedisDatabase.REDIS);
    all.put("Valkey", RedisDatabase.VALKEY);
    all.put("Elasticsearch", SearchDatabase.ES9);
    all.put("OpenSearch", SearchDatabase.OPENSEARCH);
    return all;
  }

  /** Stops a server that is heavy even when idle. */
  public static void release(TestDatabase database) {
    if (database instanceof SearchDatabase search) {
      search.stop();
    }
  }
}
