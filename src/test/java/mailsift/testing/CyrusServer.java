package mailsift.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;

/** A Cyrus IMAP 3 instance in a temporary directory. It never runs as root. */
public final class CyrusServer implements MailServer {
  private static final Path PROGRAM_DIRECTORY = Path.of("/usr/lib/cyrus/bin");
  private static final Path SASLPASSWD = Path.of("/usr/sbin/saslpasswd2");

  /** Cyrus calls fsync several times per message, and has no setting to disable that. */
  private static final Path TMPFS_DIRECTORY = Path.of("/dev/shm");

  private final Path directory;
  private final int port = DovecotServer.findFreePort();
  private Process process;

  /** Appends {@code extraSettings} to imapd.conf. Cyrus rejects duplicate settings. */
  public CyrusServer(String... extraSettings) {
    ExternalCommands.requireInstalled(
        PROGRAM_DIRECTORY.resolve("imapd"), "cyrus-imapd (see .ci/run)");
    ExternalCommands.requireInstalled(SASLPASSWD, "sasl2-bin");
    try {
      directory = Files.createTempDirectory(TMPFS_DIRECTORY, "cyrus");
      for (String subdirectory : List.of("db", "socket", "mail")) {
        Files.createDirectory(directory.resolve(subdirectory));
      }
      Files.writeString(
          directory.resolve("imapd.conf"),
          formatImapdConfig() + String.join("\n", extraSettings) + "\n");
      Files.writeString(directory.resolve("cyrus.conf"), formatMasterConfig());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    ExternalCommands.chownToServerUser(directory);
    start();
  }

  /**
   * Uses the namespace that was the default before Cyrus 3, in which every folder must be a child
   * of INBOX.
   */
  public static CyrusServer withInboxPrefix() {
    return new CyrusServer("altnamespace: no");
  }

  private void start() {
    String masterCommand =
        "PROGRAMS/master -C DIRECTORY/imapd.conf -M DIRECTORY/cyrus.conf -p DIRECTORY/pid";
    process =
        ExternalCommands.startServer(directory, port, expandTemplate(masterCommand).split(" "));
  }

  /** Uses SIGKILL, since Cyrus forwards SIGTERM to its process group, which includes this JVM. */
  private void stop() {
    List<ProcessHandle> children = process.descendants().toList();
    process.destroyForcibly();
    children.forEach(ProcessHandle::destroyForcibly);
    process.onExit().join();
  }

  @Override
  public int getPort() {
    return port;
  }

  @Override
  public boolean acceptsQuotes() {
    return false;
  }

  /** Cyrus creates INBOX at the first login. */
  @Override
  public String createUser() {
    String user = UUID.randomUUID().toString();
    String script =
        "printf %s | %s -p -c -f %s/passwords -u localhost %s"
            .formatted(PASSWORD, SASLPASSWD, directory, user);
    ExternalCommands.run(ExternalCommands.wrapUnprivileged("sh", "-c", script));
    return user;
  }

  @Override
  public void close() {
    stop();
    ExternalCommands.run("rm", "-rf", directory.toString());
  }

  private String formatImapdConfig() {
    return expandTemplate(
        """
        configdirectory: DIRECTORY
        defaultpartition: default
        partition-default: DIRECTORY/mail
        cyrus_user: USER
        servername: localhost
        allowplaintext: yes
        failedloginpause: 0
        sasl_mech_list: PLAIN
        sasl_pwcheck_method: auxprop
        sasl_auxprop_plugin: sasldb
        sasl_sasldb_path: DIRECTORY/passwords
        autocreate_quota: 0
        unixhierarchysep: no
        """);
  }

  private String formatMasterConfig() {
    return expandTemplate(
        """
        START {
          recover cmd="PROGRAMS/ctl_cyrusdb -C DIRECTORY/imapd.conf -r"
        }
        SERVICES {
          imap cmd="PROGRAMS/imapd -C DIRECTORY/imapd.conf" listen="127.0.0.1:PORT" proto="tcp4"
        }
        DAEMON {
          idled cmd="PROGRAMS/idled -C DIRECTORY/imapd.conf"
        }
        """);
  }

  private String expandTemplate(String template) {
    return template
        .replace("PROGRAMS", PROGRAM_DIRECTORY.toString())
        .replace("PORT", String.valueOf(port))
        .replace("USER", ExternalCommands.SERVER_USER)
        .replace("DIRECTORY", directory.toString());
  }
}
