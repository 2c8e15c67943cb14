export const DEFAULT_TEMPLATE = `# Conversation Summary - {{date}}

**ID:** {{id}}
**Branch:** {{branch}}
**Commit:** {{commit}}

## Initial Prompt
{{initialPrompt}}

## High-Level Breaking Changes ⚠️
{{highChanges}}

## Mid-Level Changes ⚡
{{midChanges}}

## Low-Level Confident Changes ✅
{{lowChanges}}

## Files Modified
{{files}}

## Summary Statistics
- **Total Changes:** {{totalChanges}}
- **Files Modified:** {{fileCount}}
- **Breaking Changes:** {{highCount}}
- **Feature Changes:** {{midCount}}
- **Safe Changes:** {{lowCount}}

## All Prompts
{{prompts}}
`;
