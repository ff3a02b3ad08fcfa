package mcpdb;

import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.OutputStream;
import java.util.Locale;
import java.util.SimpleTimeZone;
import java.util.TimeZone;
import mcpdb.cli.Cli;

/** The entry point. */
public final class Main {
  private Main() {}

  public static void main(String[] arguments) {
    // Stdout carries protocol only, whatever a library prints.
    OutputStream stdout = new FileOutputStream(FileDescriptor.out);
    System.setOut(System.err);
    // Libraries format values and word errors by these, and a reply must not depend on the laptop.
    Locale.setDefault(Locale.US);
    TimeZone.setDefault(new SimpleTimeZone(0, "UTC"));
    // Checking a connection costs a round trip, so only one that idled long enough to be lost
    // silently is checked.
    System.setProperty("com.zaxxer.hikari.aliveBypassWindowMs", "180000");
    System.setProperty("com.mysql.cj.disableAbandonedConnectionCleanup", "true");
    // Lettuce would otherwise start the flight recorder's machinery, which is slow to load.
    System.setProperty("io.lettuce.core.jfr", "false");
    System.exit(
        new Cli(
                ApplicationFactory::create,
                ApplicationFactory.VERSION,
                System.getenv(),
                new FileInputStream(FileDescriptor.in),
                stdout)
            .run(arguments));
  }
}
