package mcpdb.engine.redis;

class RedisIncidentsIT extends ServerIncidents {
  RedisIncidentsIT() {
    super("redis");
  }
}
