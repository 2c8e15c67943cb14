export const codeQueries = {};
