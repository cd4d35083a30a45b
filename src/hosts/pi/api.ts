// The part of pi's extension API that we use. pi passes it in, so none of its packages is a dependency.

export interface Component {
  render(width: number): string[];
  invalidate(): void;
}

export interface Context {
  cwd: string;
  hasUI: boolean;
  ui: {
    notify(message: string, type?: 'info' | 'warning' | 'error'): void;
    select(title: string, options: string[]): Promise<string | undefined>;
    setStatus(key: string, text: string | undefined): void;
    setWidget(key: string, content: (() => Component) | undefined): void;
  };
}

export interface ToolResult<Details> {
  content: { type: 'text'; text: string }[];
  details?: Details;
  isError?: boolean;
}

export interface ToolDefinition<Details> {
  name: string;
  label: string;
  description: string;
  promptGuidelines: string[];
  parameters: object;
  execute(
    id: string,
    parameters: object,
    signal: AbortSignal | undefined,
    onUpdate: ((partial: ToolResult<Details>) => void) | undefined,
    context: Context,
  ): Promise<ToolResult<Details>>;
  renderResult(result: ToolResult<Details>, options: { isPartial: boolean; expanded: boolean }): Component;
}

export interface Pi {
  registerTool<Details>(tool: ToolDefinition<Details>): void;
  registerCommand(
    name: string,
    command: { description: string; handler(words: string, context: Context): Promise<void> },
  ): void;
}
