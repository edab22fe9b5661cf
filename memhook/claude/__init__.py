"""Claude Code: where it keeps memory, what it sends to hooks, and how they are registered."""

SESSION_START = "SessionStart"
STOP = "Stop"
SUBAGENT_START = "SubagentStart"
SUBAGENT_STOP = "SubagentStop"
PROMPT = "UserPromptSubmit"
POST_TOOL_USE = "PostToolUse"
EVENTS = (SESSION_START, STOP, SUBAGENT_START, SUBAGENT_STOP, PROMPT, POST_TOOL_USE)
