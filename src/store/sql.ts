/** Tests a column against a list, which is given as one value of JSON. */
export const inList = (parameter = "?"): string => `IN (SELECT value FROM json_each(${parameter}))`;
