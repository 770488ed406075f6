package mailsift.persistence;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import mailsift.util.AtomicFileWriter;
import mailsift.util.MailsiftException;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.FlywayException;

/**
 * Creates a database, or migrates it to schema {@code version}.
 *
 * @param version the version of the newest migration; if the database has it, Flyway is not loaded
 * @param locations the Flyway locations of the migrations
 */
record SchemaMigrator(int version, List<String> locations) {
  static final SchemaMigrator CURRENT = new SchemaMigrator(3, List.of("classpath:db"));

  H2Connection openDatabase(DatabaseFile databaseFile) {
    Path file = databaseFile.path();
    databaseFile.deleteAbandonedFiles();
    if (Files.notExists(file)) {
      migrateDatabase(file);
    }
    databaseFile.requireNonEmpty();
    H2Connection connection = new H2Connection(databaseFile);
    try {
      int storedVersion = readSchemaVersion(connection);
      if (storedVersion > version) {
        throw DatabaseExceptionTranslator.createNewerFormatException(databaseFile);
      }
      connection.requireMinCommitCount(new CommitCounterFile(file).readCount());
      if (storedVersion == version) {
        return connection;
      }
    } catch (RuntimeException e) {
      connection.close();
      throw e;
    }
    connection.close();
    migrateDatabase(file);
    return new H2Connection(databaseFile);
  }

  private static int readSchemaVersion(H2Connection connection) {
    return (int)
        connection.queryLong("SELECT MAX(CAST(\"version\" AS INT)) FROM \"flyway_schema_history\"");
  }

  /** Migrates a copy and then renames it to {@code file}, since H2 cannot roll back DDL. */
  private void migrateDatabase(Path file) {
    try {
      AtomicFileWriter.write(
          file,
          copy -> {
            if (Files.exists(file)) {
              Files.copy(file, copy);
            } else {
              new CommitCounterFile(file).delete();
            }
            Flyway.configure()
                .dataSource(H2Connection.buildJdbcUrl(copy), "", "")
                .locations(locations.toArray(String[]::new))
                .failOnMissingLocations(true)
                .load()
                .migrate();
          });
    } catch (IOException | FlywayException e) {
      String messageTemplate =
          Files.exists(file)
              ? "Cannot upgrade the database %s: %s. It is unchanged, and the previous mailsift can still use it."
              : "Cannot create the database %s: %s.";
      throw new MailsiftException(
          messageTemplate.formatted(file, DatabaseExceptionTranslator.describeRootCause(e))
              + " Check that its disk is not full and that its directory is writable.",
          e);
    }
  }
}
