package mailsift.util;

/** Starts virtual threads, which take little memory and do not prevent the JVM from exiting. */
public final class DaemonThreads {
  private DaemonThreads() {}

  public static Thread start(String name, Runnable task) {
    return Thread.ofVirtual().name(name).start(task);
  }
}
