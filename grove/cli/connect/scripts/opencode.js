export const Grove = async ({ client, directory }) => {
  const conversation = (id) => ({ session_id: id, cwd: directory });
  // Only the terminal interface shows a toast, so `opencode run` prints nothing more.
  const notify = (message) => client.tui.showToast({ body: { message, variant: "info" } }).catch(() => {});
  return {
    "chat.message": async ({ sessionID }, { message, parts }) => {
      const typed = parts.filter((part) => part.type === "text" && !part.synthetic);
      const prompt = typed.map((part) => part.text).join("\n");
      const text = await memoryFor(conversation(sessionID), prompt, notify);
      // Parts are ordered by id, and this one comes after OpenCode's own.
      const id = `prt_grove${crypto.randomUUID().replaceAll("-", "")}`;
      if (text) parts.push({ id, sessionID, messageID: message.id, type: "text", text, synthetic: true });
    },
    event: async ({ event }) => {
      if (event.type !== "session.compacted") return;
      await askHook({ ...conversation(event.properties.sessionID), hook_event_name: "PostCompact" });
    },
  };
};
