package mailsift.mailfile;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import mailsift.mail.Message;
import mailsift.mail.ReadBudget;
import mailsift.util.ProgressMonitor;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class MessageFileReaderTest {
  @TempDir Path directory;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "From a@b.example Mon Jan  4 10:00:00 2027",
        "From - Mon Jan 04 10:00:00 2027",
        "From 17@xxx Mon Jan 04 10:00:00 +0000 2027",
        "From 17@xxx",
        "From MAILER-DAEMON",
        "From "
      })
  void splitsMboxWithAnySeparatorAndLineEnding(String separator) throws IOException {
    String mbox =
        "%1$s\nSubject: one\n\n>From here\nFrom noon on\nPS: bye\n\n%1$s\nSubject: two\n\n>>From there\n"
            .formatted(separator);
    for (String fileContent :
        List.of(
            mbox, "\n" + mbox, mbox.replace('\n', '\r'), "\uFEFF" + mbox.replace("\n", "\r\n"))) {
      assertThat(readMessages(writeFile("box", fileContent)))
          .containsExactly(
              entry("box:1", "Subject: one\n\nFrom here\nFrom noon on\nPS: bye\n\n"),
              entry("box:2", "Subject: two\n\n>From there\n"));
    }
  }

  @Test
  void comparesMessageCountOfAllFilesWithLimit() throws IOException {
    String mbox = "From - Mon Jan 04 10:00:00 2027\nSubject: x\n\n".repeat(3);
    MessageFileReader reader =
        new MessageFileReader(List.of(writeFile("first", mbox), writeFile("second", mbox)));

    for (int maxCount = 0; maxCount <= 7; maxCount++) {
      assertThat(reader.hasMoreMessagesThan(maxCount)).isEqualTo(maxCount < 6);
    }
  }

  @Test
  void doesNotSplitSingleMessageFile() throws IOException {
    String message = "From: a@b.example\n\nFrom - Mon Jan 04 10:00:00 2027\nSubject: quoted\n";

    assertThat(readMessages(writeFile("one.eml", message)))
        .containsExactly(entry("one.eml", message));
  }

  @ParameterizedTest
  @ValueSource(strings = {"From now on it is free\n", "From the director\nsend money\n"})
  void keepsFirstLineOfHeaderlessTextThatStartsWithFrom(String text) throws IOException {
    assertThat(readMessages(writeFile("a", text))).containsExactly(entry("a", text));
  }

  @Test
  void readsOnlyCurAndNewOfMaildir() throws IOException {
    for (String name : List.of("new/2", "cur/1:2,S", "tmp/3", ".Junk/cur/4", "dovecot-uidlist")) {
      writeFile(name, "Subject: x\n");
    }

    assertThat(readMessages(directory).keySet()).containsExactly("cur/1:2,S", "new/2");
  }

  @Test
  void readsVisibleFilesOfDirectoryInNameOrder() throws IOException {
    for (String name :
        List.of("b.eml", "a.EML", ".DS_Store", "Inbox.msf", "1.2.emlxpart", "deeper/c.eml")) {
      writeFile(name, "Subject: x\n");
    }

    assertThat(readMessages(directory).keySet()).containsExactly("a.EML", "b.eml");
  }

  @Test
  void truncatesLineAtReadLimit() throws IOException {
    Path file =
        writeFile("box", "From - \n\n" + "x".repeat(3_000_000) + "\nFrom - \nSubject: next\n");

    Map<String, String> messagesByName = readMessages(file);

    assertThat(messagesByName.get("box:1").length())
        .isBetween(
            ReadBudget.MAX_PART_BYTES, ReadBudget.MAX_PART_BYTES + 2 * Message.MAX_READ_BYTES);
    assertThat(messagesByName).containsEntry("box:2", "Subject: next\n");
  }

  @ParameterizedTest
  @ValueSource(strings = {"From jane", "From jane 2027-01-04", "From Jane Doe"})
  void splitsAtLinesThatResembleDatelessFirstSeparator(String separator) throws IOException {
    String first = "X-Id: 1\nSubject: one\n\nFrom noon\nPS: bye\n\nFrom my old notes\nTo: do\n\n";
    String second = "X-Id: 2\n folded\nSubject: two\n";

    assertThat(readMessages(writeFile("box", separator + "\n" + first + separator + "\n" + second)))
        .containsExactly(entry("box:1", first), entry("box:2", second));
  }

  @Test
  void keepsCarriageReturnWithinLine() throws IOException {
    String message = "Subject: one\n\n10%\r20%\r30%\r40%\r50%\r60%\r70%\r80%\r90%\r100%\n";

    assertThat(readMessages(writeFile("a", message))).containsExactly(entry("a", message));
  }

  @Test
  void readsEmlxWithoutLengthAndPropertyList() throws IOException {
    assertThat(readMessages(writeFile("1.emlx", formatEmlx("Subject: é\r\n\r\ntext", 1))))
        .containsExactly(entry("1.emlx", "Subject: é\n\ntext\n"));
  }

  @Test
  void readsDeletedFlagOfEmlx() throws IOException {
    writeFile("1.emlx", formatEmlx("Subject: a\n", 0x200000001L));
    writeFile("2.emlx", formatEmlx("Subject: b\n", 0x200000003L));
    List<Boolean> trashedStates = new ArrayList<>();

    new MessageFileReader(List.of(directory))
        .readInBatches(
            ProgressMonitor.NO_OP,
            "",
            batch -> batch.forEach(message -> trashedStates.add(message.isTrashed())));

    assertThat(trashedStates).containsExactly(false, true);
  }

  @Test
  void readsOnlyMboxFileOfAppleExport() throws IOException {
    writeFile("Junk.mbox/mbox", "From - \nSubject: one\n");
    writeFile("Junk.mbox/Info.plist", "<plist/>");
    writeFile("Junk.mbox/table_of_contents", "\0\r");

    assertThat(readMessages(directory.resolve("Junk.mbox"))).containsOnlyKeys("Junk.mbox/mbox:1");
  }

  @Test
  void readsEmlxTreeOfAppleMailboxWithoutNestedMailboxes() throws IOException {
    for (String name :
        List.of(
            "U/Data/Messages/1.emlx",
            "U/Data/2/Messages/2.partial.emlx",
            "U/Data/Attachments/2/a.emlx",
            "Junk.mbox/U/Data/Messages/3.emlx",
            "Info.plist")) {
      writeFile("In.mbox/" + name, formatEmlx("Subject: a\n", 0));
    }

    assertThat(readMessages(directory.resolve("In.mbox")))
        .containsOnlyKeys(
            "In.mbox/U/Data/Messages/1.emlx", "In.mbox/U/Data/2/Messages/2.partial.emlx");
  }

  static Stream<Arguments> listNonMailFiles() {
    return Stream.of(
        arguments("%PDF-1.7\n1 0 obj\nSubject: a\n", "PDF"),
        arguments("\n%PDF-1.4\n", "PDF"),
        arguments("BZh91AY&SY", "Unpack"),
        arguments("a.eml" + "\0".repeat(252) + "ustar\0\nSubject: a\n", "Unpack"),
        arguments("!BDN\1\2", "readpst"),
        arguments("SQLite format 3\0", "database"),
        arguments("\0\0\0\0\1\0\0\0\0\0\0\0b1\5\0", "database"),
        arguments("v\t3\tdb_version # this must be the first line!!!\n", "database"),
        arguments("$9 1 0 20270104\n.MSG_COUNT 3 4 20270104\n", "database"),
        arguments("RIFF\0\0WAVE", "binary"));
  }

  @ParameterizedTest
  @MethodSource("listNonMailFiles")
  void rejectsNonMailFileBeforeReadingAnyMessage(String content, String remedy) throws IOException {
    List<Path> paths = List.of(writeFile("a.eml", "Subject: a\n"), writeFile("data", content));

    assertThatThrownBy(() -> new MessageFileReader(paths))
        .hasMessageContainingAll(paths.getLast() + " is not mail", remedy);
  }

  @ParameterizedTest
  @MethodSource("listNonMailFiles")
  void skipsNonMailFileInDirectory(String content, String remedy) throws IOException {
    writeFile("data", content);
    assertThatThrownBy(() -> readMessages(directory)).hasMessageContaining(remedy);

    writeFile("a.eml", "Subject: a\n\n\0");
    writeFile("b.txt", "abuja man\n");
    assertThat(readMessages(directory)).containsOnlyKeys("a.eml", "b.txt");
  }

  @Test
  void limitsBatchesByBytes() throws IOException {
    Path file = writeFile("box", ("From - \n\n" + "x".repeat(999_998) + "\n").repeat(20));
    List<Integer> batchSizes = new ArrayList<>();

    new MessageFileReader(List.of(file))
        .readInBatches(ProgressMonitor.NO_OP, "", batch -> batchSizes.add(batch.size()));

    assertThat(batchSizes).containsExactly(17, 3);
  }

  private static String formatEmlx(String message, long flags) {
    return "%-10d\n%s<?xml version=\"1.0\"?>\n<plist><dict><key>flags</key>\n\t<integer>%d</integer></dict></plist>\n"
        .formatted(message.getBytes(UTF_8).length, message, flags);
  }

  private Path writeFile(String name, String text) throws IOException {
    Files.createDirectories(directory.resolve(name).getParent());
    return Files.writeString(directory.resolve(name), text);
  }

  private Map<String, String> readMessages(Path path) {
    Map<String, String> messagesByName = new LinkedHashMap<>();
    new MessageFileReader(List.of(path))
        .readInBatches(
            ProgressMonitor.NO_OP,
            "",
            batch ->
                batch.forEach(message ->
                    messagesByName.put(
                        message.name().replace(directory + "/", ""),
                        new String(message.bytes(), UTF_8))));
    return messagesByName;
  }
}
