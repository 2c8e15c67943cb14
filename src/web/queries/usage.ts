export const usageQueries = {};
