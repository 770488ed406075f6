/**
 * Reads the IMAP responses that Angus Mail rejects or does not interpret. {@link
 * FetchResponseParser} retains the valid items of a FETCH response, {@link FetchResponseMerger}
 * joins the responses for one message, {@link ResponseStreams} passes them on as they arrive, and
 * {@link SearchResults} reads SEARCH and ESEARCH.
 */
@NullMarked
package mailsift.imap.response;

import org.jspecify.annotations.NullMarked;
