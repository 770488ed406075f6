/**
 * End-to-end tests that act on an account as a user does, run mailsift, and assert the state of the
 * server and the database. Each abstract {@code *Scenarios} class holds the tests of one topic and
 * leaves the choice of server to a subclass. The {@code *Suite} classes group them as nested
 * classes, and {@code mailsift.scenario.server} binds each suite to a server. {@link
 * AbstractScenario} creates a new account for every test, and afterwards verifies that the stored
 * token counts equal the sum of the training examples. {@link CrashInjector} interrupts a sync
 * cycle at an IMAP command or a commit.
 */
package mailsift.scenario;
