export const conversationQueries = {};
