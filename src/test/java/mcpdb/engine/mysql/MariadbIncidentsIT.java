package mcpdb.engine.mysql;

class MariadbIncidentsIT extends FlavourIncidents {
  MariadbIncidentsIT() {
    super(MysqlDatabase.MARIADB);
  }
}
