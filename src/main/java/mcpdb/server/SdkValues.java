package mcpdb.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.modelcontextprotocol.json.McpJsonMapper;
import io.modelcontextprotocol.json.TypeRef;
import io.modelcontextprotocol.modern.McpSchema;
import java.lang.reflect.RecordComponent;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import mcpdb.json.Json;
import org.jspecify.annotations.Nullable;

/**
 * Converts between the SDK's records and plain values. Jackson's object mapper could, but it is
 * slow to load.
 */
final class SdkValues implements McpJsonMapper {
  static final SdkValues MAPPER = new SdkValues();

  private SdkValues() {}

  /** The value with every record and enum in it replaced by its JSON form. */
  static @Nullable Object plain(@Nullable Object value) {
    if (value instanceof ModernGeneration.PlainResult result) {
      return result.members();
    }
    if (value instanceof Enum<?> constant) {
      return constant.name().toLowerCase(Locale.ROOT);
    }
    if (value instanceof List<?> list) {
      return list.stream().map(SdkValues::plain).toList();
    }
    Map<String, Object> members = new LinkedHashMap<>();
    if (value instanceof Map<?, ?> map) {
      map.forEach((name, member) -> members.putAll(Json.object(name, plain(member))));
    } else if (value instanceof Record record) {
      for (RecordComponent component : record.getClass().getRecordComponents()) {
        JsonProperty name = component.getAccessor().getAnnotation(JsonProperty.class);
        members.putAll(
            Json.object(
                name == null ? component.getName() : name.value(), plain(read(record, component))));
      }
    } else {
      return value;
    }
    return members;
  }

  private static @Nullable Object read(Record record, RecordComponent component) {
    try {
      return component.getAccessor().invoke(record);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(component.toString(), e);
    }
  }

  @Override
  public <T> T convertValue(Object value, Class<T> type) {
    if (type == String.class) {
      return type.cast(Json.text(plain(value)));
    }
    if (!(value instanceof Map<?, ?>)) {
      throw new IllegalArgumentException("not an object");
    }
    // This server asks nothing of its clients, so what they can do is of no account.
    if (type == McpSchema.ClientCapabilities.class) {
      return type.cast(McpSchema.ClientCapabilities.NONE);
    }
    return type.cast(
        McpSchema.Implementation.builder(
                Json.text(Json.at(value, "name")), Json.text(Json.at(value, "version")))
            .build());
  }

  /** The SDK asks for no generic type but a map. */
  @Override
  @SuppressWarnings("unchecked")
  public <T> T convertValue(Object value, TypeRef<T> type) {
    return (T) Json.map(value instanceof Map<?, ?> ? value : plain(value));
  }

  @Override
  public <T> T readValue(String json, Class<T> type) {
    return convertValue(Json.map(Json.parse(json)), type);
  }

  @Override
  public <T> T readValue(byte[] json, Class<T> type) {
    return readValue(new String(json, UTF_8), type);
  }

  @Override
  public <T> T readValue(String json, TypeRef<T> type) {
    return convertValue(Json.map(Json.parse(json)), type);
  }

  @Override
  public <T> T readValue(byte[] json, TypeRef<T> type) {
    return readValue(new String(json, UTF_8), type);
  }

  @Override
  public String writeValueAsString(Object value) {
    return Json.write(plain(value));
  }

  @Override
  public byte[] writeValueAsBytes(Object value) {
    return writeValueAsString(value).getBytes(UTF_8);
  }
}
