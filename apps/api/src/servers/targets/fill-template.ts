export { checkTemplate, fillTemplate } from '@sluice/mcp-client';
