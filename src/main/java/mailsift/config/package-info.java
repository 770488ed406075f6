/**
 * Parses the configuration file into validated, typed settings. {@link PropertiesFile} reads the
 * keys listed in {@link SettingKey}. {@link AccountsConfig} merges the unprefixed keys with each
 * account's own into an {@link AccountSettings}, which converts them through {@link SettingValues}
 * and provides the {@link ServerSettings} and {@link Credentials}. {@link NewAccountBuilder} adds
 * an account to the file, and {@link AccountRemover} removes one. Unknown and duplicate keys are
 * errors, and no error message contains a password.
 */
@NullMarked
package mailsift.config;

import org.jspecify.annotations.NullMarked;
