package mailsift.daemon;

import com.sun.management.HotSpotDiagnosticMXBean;
import com.sun.management.UnixOperatingSystemMXBean;
import java.lang.management.ManagementFactory;
import mailsift.util.MailsiftException;

/** The maximum heap size and number of open files, which limit the number of accounts. */
record ProcessLimits(long heapMegabytes, long openFileCount) {
  private static final int BASE_HEAP_MEGABYTES = 64;

  /** Connections and settings take a quarter of this. The rest is for the shared budgets. */
  private static final int HEAP_MEGABYTES_PER_ACCOUNT = 1;

  private static final int BASE_FILE_COUNT = 100;

  /** The lock, the database, two IMAP connections, the control socket and a client of it. */
  private static final int FILES_PER_ACCOUNT = 6;

  /** Throws a configuration error unless this process can run {@code accountCount} accounts. */
  static void requireProcessCapacity(int accountCount) {
    // One account cannot be split, so the management classes are not loaded for it.
    if (accountCount > 1) {
      new ProcessLimits(
              readMaxHeapBytes() >> 20,
              ManagementFactory.getPlatformMXBean(UnixOperatingSystemMXBean.class)
                  .getMaxFileDescriptorCount())
          .requireCapacity(accountCount);
    }
  }

  /** The value of -Xmx. {@link Runtime#maxMemory} is less, because it omits a survivor space. */
  private static long readMaxHeapBytes() {
    return Long.parseLong(
        ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class)
            .getVMOption("MaxHeapSize")
            .getValue());
  }

  void requireCapacity(int accountCount) {
    long requiredMegabytes = BASE_HEAP_MEGABYTES + (long) HEAP_MEGABYTES_PER_ACCOUNT * accountCount;
    if (heapMegabytes < requiredMegabytes) {
      throw MailsiftException.ofConfiguration(
          "%s accounts need a heap of %s MB, but the limit is %s MB. Give mailsift more memory (MemoryMax of its service, or -Xmx in MAILSIFT_JAVA_OPTIONS) and restart it, or move accounts to another machine."
              .formatted(accountCount, requiredMegabytes, heapMegabytes));
    }
    long requiredFileCount = BASE_FILE_COUNT + (long) FILES_PER_ACCOUNT * accountCount;
    if (openFileCount < requiredFileCount) {
      throw MailsiftException.ofConfiguration(
          "%s accounts need %s open files, but the limit is %s. Raise it (LimitNOFILE of the service, or ulimit -n) and restart mailsift, or move accounts to another machine."
              .formatted(accountCount, requiredFileCount, openFileCount));
    }
  }
}
