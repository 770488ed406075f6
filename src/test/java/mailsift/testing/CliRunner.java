package mailsift.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToIntBiFunction;
import java.util.stream.Stream;
import mailsift.cli.Main;
import mailsift.config.AccountSettings;
import mailsift.config.AccountsConfig;
import mailsift.daemon.AccountWorker;
import mailsift.persistence.AccountDatabase;
import mailsift.util.ProgressMonitor;

/** Runs mailsift commands in this JVM, with the settings and data in a temporary directory. */
public final class CliRunner {
  /** The exit status and output of a command. {@code err} includes the log. */
  public record Result(int exitStatus, String out, String err) {}

  /** The counters of {@code status --json}. */
  public record StatusCounts(long ham, long spam, long moved, long corrections) {}

  private final Path directory;
  private final Map<String, Object> settings = new LinkedHashMap<>();

  /** Null if the account is on an IMAP server. */
  private InMemoryMailStore mailStore;

  public CliRunner(Path directory) {
    this.directory = directory;
    set("data.dir", "data");
  }

  public CliRunner useServer(MailServer server, String user) {
    return set("imap.host", "127.0.0.1")
        .set("imap.port", server.getPort())
        .set("imap.security", "none")
        .set("imap.user", user)
        .set("imap.password", MailServer.PASSWORD);
  }

  /**
   * Makes {@link #runCycle} and {@link #runDryRunCycle} use {@code mailStore}. Commands cannot
   * connect to it, so the IMAP settings are placeholders.
   */
  public CliRunner useMailStore(InMemoryMailStore mailStore) {
    this.mailStore = mailStore;
    set("imap.host", "in-memory.invalid").set("imap.user", "user").set("imap.password", "unused");
    DatabaseTemplate.copyTo(loadSettings().getDataDirectory());
    return this;
  }

  public CliRunner set(String key, Object value) {
    settings.put(key, value);
    writeFile(
        "mailsift.properties",
        settings.entrySet().stream().map(line -> line + "\n").collect(joining()));
    return this;
  }

  public Path getConfigFile() {
    return directory.resolve("mailsift.properties");
  }

  public AccountSettings loadSettings() {
    return AccountsConfig.load(getConfigFile(), Map.of()).getDefaultAccount();
  }

  public Path getDatabaseFile() {
    return loadSettings().getDataDirectory().resolve("default.mv.db");
  }

  /** Opens the database of the default account, so no daemon may be running. */
  public AccountDatabase openDatabase() {
    return new AccountDatabase(loadSettings().getDataDirectory(), "default");
  }

  /** Returns the count in the file beside the database, or 0 before that file is written. */
  public long readCommitCount() throws IOException {
    Path file = Path.of(getDatabaseFile() + ".commits");
    return Files.exists(file) ? Long.parseLong(Files.readString(file).strip()) : 0;
  }

  /**
   * Writes {@code text} to the file {@code name} in the temporary directory, and returns its path.
   */
  public String writeFile(String name, String text) {
    try {
      Path file = directory.resolve(name);
      Files.createDirectories(file.getParent());
      Files.writeString(file, text);
      return Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-------"))
          .toString();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public Result run(String... arguments) {
    List<String> allArguments = new ArrayList<>(List.of(arguments));
    allArguments.addAll(1, List.of("--config", getConfigFile().toString()));
    return captureOutput((out, err) -> Main.execute(out, err, allArguments.toArray(String[]::new)));
  }

  private static Result captureOutput(ToIntBiFunction<PrintWriter, PrintWriter> command) {
    StringWriter out = new StringWriter();
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    PrintStream originalErr = System.err;
    System.setErr(new PrintStream(err, true, UTF_8));
    try {
      int status = command.applyAsInt(new PrintWriter(out), new PrintWriter(err, true, UTF_8));
      return new Result(status, out.toString(), err.toString(UTF_8));
    } finally {
      System.setErr(originalErr);
    }
  }

  public Result runSuccessfully(String... arguments) {
    Result result = run(arguments);
    assertThat(result.exitStatus()).as(result.err()).isZero();
    return result;
  }

  /** Runs {@code status}, and asserts the exit status for an account that no daemon runs. */
  public Result runStatusWithoutDaemon() {
    Result result = run("status");
    assertThat(result.exitStatus()).as(result.err()).isEqualTo(3);
    return result;
  }

  /** Runs one sync cycle, as {@code run --once} does, and returns the log. */
  public String runCycle() {
    return mailStore == null ? runSuccessfully("run", "--once").err() : syncInMemory(false);
  }

  /** Runs one sync cycle as a dry run, and returns the log. */
  public String runDryRunCycle() {
    return mailStore == null
        ? runSuccessfully("run", "--once", "--dry-run").err()
        : syncInMemory(true);
  }

  private String syncInMemory(boolean dryRun) {
    AccountWorker worker =
        new AccountWorker(
            loadSettings(),
            dryRun,
            ProgressMonitor.NO_OP,
            (account, mayCreateFolders) ->
                mailStore.connect(account.getFolderNames(), mayCreateFolders));
    return captureOutput(
            (_, _) -> {
              worker.runOnce();
              return 0;
            })
        .err();
  }

  public JsonObject getStatus() {
    return JsonParser.parseString(run("status", "--json").out())
        .getAsJsonObject()
        .getAsJsonArray("accounts")
        .get(0)
        .getAsJsonObject();
  }

  /** Runs the command with {@code --json}, asserts success, and parses the output. */
  public JsonObject runJson(String... arguments) {
    String[] allArguments =
        Stream.concat(Stream.of(arguments), Stream.of("--json")).toArray(String[]::new);
    return JsonParser.parseString(runSuccessfully(allArguments).out()).getAsJsonObject();
  }

  public String getState() {
    return getStatus().get("state").getAsString();
  }

  public StatusCounts getStatusCounts() {
    JsonObject status = getStatus();
    JsonObject exampleCounts = status.getAsJsonObject("learned");
    return new StatusCounts(
        exampleCounts.get("ham").getAsLong(),
        exampleCounts.get("spam").getAsLong(),
        status.get("moved").getAsLong(),
        status.get("corrections").getAsLong());
  }

  /**
   * Returns the predicted label and the spam probability, tab-separated as {@code classify} prints
   * them.
   */
  public String classify(String message) {
    String line = runSuccessfully("classify", writeFile("probe.eml", message)).out();
    return line.substring(line.indexOf('\t') + 1).strip();
  }
}
