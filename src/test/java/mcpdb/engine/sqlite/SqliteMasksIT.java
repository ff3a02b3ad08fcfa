package mcpdb.engine.sqlite;

import java.util.List;
import mcpdb.contract.MaskContract;
import mcpdb.contract.SqlDatabase;

class SqliteMasksIT implements MaskContract {
  @Override
  public SqlDatabase database() {
    return SqliteDatabase.INSTANCE;
  }

  @Override
  public List<String> expressions() {
    return List.of("hex(%s)", "upper(%s)", "json_extract('{}', %s)", "group_concat(%s)", "\"%s\"");
  }

  @Override
  public List<String> furtherObjects() {
    return List.of(
        "create virtual table found using fts5(email, content = 'customer', content_rowid = 'id')",
        "create table derived (ssn text, shout text as (upper(ssn)))",
        "insert into derived select ssn from staff",
        "create index by_mail on customer (email)",
        "analyze");
  }

  @Override
  public List<String> ownReads() {
    return List.of(
        "select * from 'customer'",
        "select c.'email' from customer c",
        "select c.email from customer 'c'",
        "select * from main.customer",
        "select * from main.'customer'",
        "select [email] from `customer` indexed by by_mail",
        "select * from found",
        "select shout from derived",
        "select sample from sqlite_stat4",
        "with x (a, b, c, d) as (select * from customer) select c from x");
  }
}
