package mcpdb.engine.redis;

class ValkeyIncidentsIT extends ServerIncidents {
  ValkeyIncidentsIT() {
    super("valkey");
  }
}
