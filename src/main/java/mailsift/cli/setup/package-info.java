/**
 * Interactive account setup for {@code init}. {@link mailsift.cli.setup.SetupWizard} takes each
 * value from {@link mailsift.cli.setup.InitOptions} or prompts for it with {@link
 * mailsift.cli.setup.ConsolePrompter}, runs {@code ConnectionSetup} and {@code FilingSetup}, saves
 * the settings, and prints the command from {@code StartCommandBuilder}. No credentials are sent to
 * a server with an untrusted certificate, and no setting is saved until authentication has
 * succeeded.
 */
@NullMarked
package mailsift.cli.setup;

import org.jspecify.annotations.NullMarked;
