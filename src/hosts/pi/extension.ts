import type { Pi } from './api.ts';
import { registerCommands } from './commands.ts';
import { liveTool } from './live-tool.ts';
import { type Choices, PI_TOOLS } from './tools.ts';

export default function agyGate(pi: Pi): void {
  const choices: Choices = {};
  for (const [name, tool] of Object.entries(PI_TOOLS)) pi.registerTool(liveTool(name, tool, choices));
  registerCommands(pi, choices);
}
