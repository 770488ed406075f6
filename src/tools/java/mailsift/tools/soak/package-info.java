/**
 * Long-running reliability tests. {@code kill-soak} repeatedly sends SIGKILL to the daemon under
 * random mail traffic, then compares the server and the database with the expected state of each
 * message. {@code server-matrix} runs the scenario suites on every supported server, with each
 * optional IMAP extension disabled in turn. {@code crash-soak} simulates a kill and a power failure
 * at every write to the database file.
 */
package mailsift.tools.soak;
