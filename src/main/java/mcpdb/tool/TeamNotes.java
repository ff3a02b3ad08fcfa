package mcpdb.tool;

import mcpdb.connection.LeasedDriver;
import mcpdb.connection.Profile;
import mcpdb.notes.NoteFiles;
import mcpdb.notes.Notes;

/** Finds the notes that belong to a call's connection. */
public final class TeamNotes {
  private final NoteFiles files = new NoteFiles();

  public Notes of(Profile profile) {
    return profile
        .notes()
        .map(files::at)
        .orElseGet(() -> profile.origin().equals(Profile.SAMPLE) ? files.sample() : Notes.NONE);
  }

  public Notes of(LeasedDriver db) {
    return of(db.destination().profile());
  }
}
