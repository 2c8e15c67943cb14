export const reviewQueries = {};
