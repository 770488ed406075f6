/**
 * The code that depends on H2's storage engine, and that an H2 upgrade may therefore break. {@link
 * OrderedWriteFilePath} and {@link SpaceReclaimer} together let H2 reuse the space of its file
 * without losing a commit in a crash, which {@code CrashRecoveryTest} checks after every write.
 *
 * <p>H2 stores the pages that a commit changed as one <i>chunk</i>, which begins with a header and
 * ends with a footer. A chunk is dead once later commits have replaced all its pages. The <i>file
 * header</i> points to a recent chunk, from which recovery searches for the newest.
 */
@NullMarked
package mailsift.persistence.h2;

import org.jspecify.annotations.NullMarked;
