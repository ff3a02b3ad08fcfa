package mcpdb.domain.rows;

/** The operator's limits on a call that saves its rows to a file. */
public record ExportLimits(int timeoutMillis, int maxMegabytes) {
  public static final String TIMEOUT_SETTING = "DB_EXPORT_TIMEOUT_MS";
  public static final String SIZE_SETTING = "DB_EXPORT_MAX_MB";
  public static final ExportLimits DEFAULT = new ExportLimits(600_000, 1024);
}
