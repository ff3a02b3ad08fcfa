package mcpdb.engine.mysql;

import com.mysql.cj.MysqlType;
import com.mysql.cj.jdbc.result.ResultSetInternalMethods;
import com.mysql.cj.result.Field;
import java.sql.ResultSet;
import mcpdb.domain.rows.ResultColumn;
import mcpdb.engine.jdbc.ColumnReader;

/**
 * Gives values as the server sent them. The driver's getString would parse and reprint dates, times
 * and floats.
 */
final class MysqlCells {
  private static final int BINARY_COLLATION = 63;

  private MysqlCells() {}

  static ColumnReader reader(ResultSet result, int position) {
    Field field =
        ((ResultSetInternalMethods) result).getColumnDefinition().getFields()[position - 1];
    ResultColumn.Type type =
        switch (field.getMysqlTypeId()) {
          case MysqlType.FIELD_TYPE_BIT,
              MysqlType.FIELD_TYPE_GEOMETRY,
              MysqlType.FIELD_TYPE_VECTOR ->
              ResultColumn.Type.BINARY;
          case MysqlType.FIELD_TYPE_JSON -> ResultColumn.Type.JSON;
          case MysqlType.FIELD_TYPE_TINY -> ResultColumn.Type.NUMBER;
          case MysqlType.FIELD_TYPE_STRING,
              MysqlType.FIELD_TYPE_VAR_STRING,
              MysqlType.FIELD_TYPE_VARCHAR,
              MysqlType.FIELD_TYPE_TINY_BLOB,
              MysqlType.FIELD_TYPE_BLOB,
              MysqlType.FIELD_TYPE_MEDIUM_BLOB,
              MysqlType.FIELD_TYPE_LONG_BLOB ->
              field.getCollationIndex() == BINARY_COLLATION
                  ? ResultColumn.Type.BINARY
                  : ResultColumn.Type.TEXT;
          default -> ColumnReader.typeOf(field.getJavaType());
        };
    return type == ResultColumn.Type.BINARY ? ColumnReader.BINARY : ColumnReader.asSent(type);
  }
}
