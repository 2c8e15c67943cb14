/** Saves a finished session's parts. */
export const PREPARE_JOB = "ingest";

/** Sends the saved parts of all sessions. */
export const SEND_JOB = "ingest-send";
