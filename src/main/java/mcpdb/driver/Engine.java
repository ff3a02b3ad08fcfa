package mcpdb.driver;

import java.util.List;
import java.util.Map;
import mcpdb.domain.target.ConnectionTarget;

/**
 * Describes one engine. Every engine is constructed at start, so only {@link #open} may touch its
 * client library.
 */
public interface Engine {
  /** How the part of a URL after the scheme is laid out. */
  enum UrlStyle {
    /** {@code user:password@host:port/database?name=value&…} */
    STANDARD,
    /**
     * The standard style, or {@code host\instance:port;name=value;…}. The instance becomes the
     * option {@code instanceName}.
     */
    SEMICOLONS,
    /** A path. */
    FILE
  }

  /** In lower case, as replies show it. */
  String name();

  Family family();

  /** In lower case and without {@code jdbc:}. */
  List<String> schemes();

  default UrlStyle urlStyle() {
    return UrlStyle.STANDARD;
  }

  /** The URL options that this engine honours or knows to be irrelevant. Any other is refused. */
  UrlOptions urlOptions();

  /** Fills in what the URL left out, such as the port, and rejects what cannot work. */
  void complete(TargetDraft draft);

  /** Makes a driver without any I/O. It connects on its first use. */
  DatabaseDriver open(ConnectionTarget target, DriverSettings settings);

  /**
   * The oldest version that is supported, by the product's name as {@link DatabaseDriver#version}
   * gives it.
   */
  default Map<String, String> oldestVersions() {
    return Map.of();
  }
}
