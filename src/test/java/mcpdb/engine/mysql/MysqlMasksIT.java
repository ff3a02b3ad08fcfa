package mcpdb.engine.mysql;

import mcpdb.contract.SqlDatabase;

class MysqlMasksIT extends FlavourMasks {
  @Override
  public SqlDatabase database() {
    return MysqlDatabase.MYSQL;
  }
}
