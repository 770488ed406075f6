package mailsift.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;

/** A Dovecot 2.3 instance in a temporary directory. It never runs as root. */
public final class DovecotServer implements MailServer {
  private static final Path PROGRAM = Path.of("/usr/sbin/dovecot");

  private final Path directory;
  private final int port = findFreePort();
  private final int tlsPort = findFreePort();
  private Process process;

  /** Appends {@code extraSettings} to dovecot.conf. */
  public DovecotServer(String... extraSettings) {
    ExternalCommands.requireInstalled(PROGRAM, "dovecot-imapd");
    try {
      directory = Files.createTempDirectory("dovecot");
      Files.writeString(
          directory.resolve("dovecot.conf"),
          formatConfig() + String.join("\n", extraSettings) + "\n");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    ExternalCommands.chownToServerUser(directory);
    start();
  }

  public static int findFreePort() {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public void start() {
    process =
        ExternalCommands.startServer(
            directory,
            port,
            PROGRAM.toString(),
            "-F",
            "-c",
            directory.resolve("dovecot.conf").toString());
  }

  /** Also kills the session processes, which would outlive the master process. */
  public void stop() {
    List<ProcessHandle> children = process.descendants().toList();
    process.destroy();
    children.forEach(ProcessHandle::destroyForcibly);
    process.onExit().join();
  }

  @Override
  public int getPort() {
    return port;
  }

  /** Dovecot listens on this port only if {@code extraSettings} enables {@code ssl}. */
  public int getTlsPort() {
    return tlsPort;
  }

  @Override
  public String createUser() {
    return UUID.randomUUID().toString();
  }

  public Path getHomeDirectory(String user) {
    return directory.resolve("home").resolve(user);
  }

  public Path getMaildir(String user) {
    return directory.resolve("mail").resolve(user);
  }

  @Override
  public void close() {
    stop();
    ExternalCommands.run("rm", "-rf", directory.toString());
  }

  private String formatConfig() {
    return """
    protocols = imap
    listen = 127.0.0.1
    ssl = no
    base_dir = DIRECTORY/run
    state_dir = DIRECTORY/state
    log_path = DIRECTORY/log
    mail_location = maildir:DIRECTORY/mail/%u
    mail_fsync = never
    auth_failure_delay = 0
    default_login_user = USER
    default_internal_user = USER
    default_internal_group = GROUP
    passdb {
      driver = static
      args = password=PASSWORD
    }
    userdb {
      driver = static
      args = uid=USER gid=GROUP home=DIRECTORY/home/%u
    }
    service anvil {
      chroot =
      unix_listener anvil-auth-penalty {
        mode = 0
      }
    }
    service imap-login {
      chroot =
      inet_listener imap {
        port = PLAIN_PORT
      }
      inet_listener imaps {
        port = TLS_PORT
      }
    }
    """
        .replace("PLAIN_PORT", String.valueOf(port))
        .replace("TLS_PORT", String.valueOf(tlsPort))
        .replace("PASSWORD", PASSWORD)
        .replace("USER", ExternalCommands.SERVER_USER)
        .replace("GROUP", ExternalCommands.getServerGroup())
        .replace("DIRECTORY", directory.toString());
  }
}
