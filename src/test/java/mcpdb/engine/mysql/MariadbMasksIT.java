package mcpdb.engine.mysql;

import mcpdb.contract.SqlDatabase;

class MariadbMasksIT extends FlavourMasks {
  @Override
  public SqlDatabase database() {
    return MysqlDatabase.MARIADB;
  }
}
