import type { OfferedTool, ToolCall } from './api.ts';

/**
 * Codex gives its current models no MCP tools, only `exec`, which runs a script that can list and call them. These are the
 * tools that such a script could use: a search of the list, and each tool whose name the model has been shown.
 */
export function scriptTools(request: object): OfferedTool[] {
  const names = new Set(JSON.stringify(request).match(/mcp__sluice__\w+/g));
  return ['tool_search', ...names].map((name) => ({ name, inScript: true }));
}

/** A call's script prints the whole result, which is the most that Codex could have to cut. */
export function scriptFor({ tool, input }: ToolCall): string {
  const given = JSON.stringify(input);
  return tool.name === 'tool_search'
    ? `const { query } = ${given};
       for (const { name, description } of ALL_TOOLS) if ((name + description).toLowerCase().includes(query)) text(name);`
    : `const result = await tools.${tool.name}(${given});
       for (const block of result.content) if (block.type === 'image') image(block);
       text({ ...result, content: result.content.filter((block) => block.type !== 'image') });`;
}
