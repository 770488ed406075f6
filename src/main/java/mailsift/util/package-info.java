/**
 * Utilities that any package may use, and that depend on no other package of mailsift. {@link
 * MailsiftException} is the failure shown to the user, with {@link SettingReference} and {@link
 * SuggestedCommand} as message arguments. {@link AtomicFileWriter} and {@link PrivateFiles} write
 * owner-only files, {@link ParallelTasks} and {@link Subprocess} run concurrent work, {@link
 * AccountMemory} bounds its memory, and {@link TextSanitizer} makes untrusted text printable.
 * {@link StoredName} and {@link OptionValue} decouple the external names of enum constants from
 * their Java names.
 */
@NullMarked
package mailsift.util;

import org.jspecify.annotations.NullMarked;
