package mcpdb.tool.query;

import java.nio.file.Path;
import java.util.Optional;
import mcpdb.domain.rows.ExportLimits;

/** Where and within which limits the query tools save results. Without a folder they do not. */
public record Exports(Optional<Path> folder, ExportLimits limits) {}
