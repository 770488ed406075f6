package mailsift.tools.benchmark;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * The resources that a running process has used.
 *
 * @param writtenBytes what it has passed to write calls, which includes its log and its sockets
 * @param dirtiedBytes the page cache that it has made dirty. Linux counts a whole large folio, as
 *     of a file that was just copied, although it sends only the changed blocks to the disk.
 */
record ProcessUsage(double cpuSeconds, long writtenBytes, long dirtiedBytes) {
  static ProcessUsage read(long pid) throws IOException {
    List<String> counters = Files.readAllLines(Path.of("/proc/" + pid + "/io"));
    return new ProcessUsage(
        ProcessHandle.of(pid).orElseThrow().info().totalCpuDuration().orElseThrow().toMillis()
            / 1e3,
        parseCounter(counters, "wchar"),
        parseCounter(counters, "write_bytes"));
  }

  private static long parseCounter(List<String> counters, String name) {
    return counters.stream()
        .filter(line -> line.startsWith(name))
        .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")))
        .sum();
  }

  ProcessUsage subtract(ProcessUsage earlier) {
    return new ProcessUsage(
        cpuSeconds - earlier.cpuSeconds,
        writtenBytes - earlier.writtenBytes,
        dirtiedBytes - earlier.dirtiedBytes);
  }
}
