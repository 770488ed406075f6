package mailsift.account;

import mailsift.util.TextSanitizer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Writes log lines. Each is sanitized, because subjects and server responses are untrusted. */
public final class SanitizedLog {
  private static final Logger LOG = LoggerFactory.getLogger(SanitizedLog.class);

  private SanitizedLog() {}

  public static void info(String line) {
    LOG.info("{}", TextSanitizer.sanitize(line));
  }

  public static void warn(String line) {
    LOG.warn("{}", TextSanitizer.sanitize(line));
  }
}
