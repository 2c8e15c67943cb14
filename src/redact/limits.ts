/** A shorter value is a placeholder such as `test`, and hiding it would ruin ordinary text. */
export const MIN_CREDENTIAL_LENGTH = 8;
