package mcpdb.engine.mysql;

class MysqlIncidentsIT extends FlavourIncidents {
  MysqlIncidentsIT() {
    super(MysqlDatabase.MYSQL);
  }
}
