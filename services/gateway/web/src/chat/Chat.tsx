import type { ConversationSummary, TeamInfo } from "@moot/client";
import { Headset, Menu, SquarePen, X } from "lucide-react";
import { useEffect, useState } from "react";
import { useStore } from "zustand";
import { viewOf } from "../teamViews";
import { useLanguage, useWords } from "../text/words";
import { dropDraftsOf } from "../thread/drafts";
import { memoryChanged } from "../thread/memory";
import { openThread } from "../thread/store";
import { Thread } from "../thread/Thread";
import { ConfirmDialog } from "../ui/ConfirmDialog";
import { Dialog } from "../ui/Dialog";
import { IconButton } from "../ui/IconButton";
import { Brand } from "./Brand";
import { useConversations } from "./conversations";
import { EMBEDDED, tellHost, useHostStatus } from "./host";
import { useListWords } from "./listWords";
import { MemoryDialog } from "./MemoryDialog";
import { Notice, recordAcceptance, useAccepted } from "./Notice";
import { Sidebar } from "./Sidebar";
import { moot, type Visit } from "./visit";
import { useTab } from "./visitor";
import "./chat.css";

const APPROVES = ["user" as const];

export function Chat({ visit, team }: { visit: Visit; team: TeamInfo }) {
  const { site, teams, userId } = visit;
  const words = useWords();
  const listWords = useListWords();
  const language = useLanguage();
  const [dialog, setDialog] = useState<"menu" | "memory">();
  const [deleting, setDeleting] = useState<ConversationSummary>();
  const threadOf = (conversationId?: string, teamName?: string) =>
    openThread({
      moot,
      team: (conversationId && teams.find(({ name }) => name === teamName)) || team,
      conversationId,
      beforeWriting: recordAcceptance(),
    });
  const [{ thread, key }, setOpen] = useState(() => {
    const tab = useTab.getState()[userId];
    return { thread: threadOf(tab?.conversationId, tab?.team), key: 0 };
  });
  const conversationId = useStore(thread, ({ conversation }) => conversation?.id);
  const list = useConversations(thread);
  const [unread] = list.unread;
  useHostStatus(list.conversations && list.conversations.length > 0, list.unread.length);
  const accepted = useAccepted(visit);
  const name = site.name ?? viewOf(team)?.words(language).title ?? "Moot";

  useEffect(
    () => void useTab.setState({ [userId]: { conversationId, team: thread.getState().team.name } }),
    [userId, conversationId, thread],
  );
  useEffect(() => {
    document.title = list.unread.length > 0 ? `(${list.unread.length}) ${name}` : name;
  }, [name, list.unread.length]);

  function open(id?: string, teamName?: string) {
    setDialog(undefined);
    if (id && id === conversationId) return;
    thread.getState().close();
    setOpen({ thread: threadOf(id, teamName), key: key + 1 });
  }

  async function remove(id: string) {
    await moot.conversation(id).delete();
    if (id === conversationId) open();
    dropDraftsOf(id);
    await Promise.all([list.refresh(), memoryChanged()]);
  }

  const brand = <Brand name={name} logoUrl={site.logoUrl} />;
  const sidebar = (
    <Sidebar thread={thread} list={list} onOpen={open} onDelete={setDeleting} onMemory={() => setDialog("memory")} />
  );
  return (
    <div className="chat">
      <aside>
        {brand}
        {sidebar}
      </aside>
      <main>
        <header>
          <IconButton icon={Menu} label={words.conversations} onClick={() => setDialog("menu")} />
          {brand}
          <IconButton icon={SquarePen} label={words.newChat} onClick={() => open()} />
          {EMBEDDED && <IconButton icon={X} label={words.close} onClick={() => tellHost("close")} />}
        </header>
        {unread && (
          <p role="status" className="replied row small">
            <Headset /> {listWords.replied}
            <button type="button" className="link-button" onClick={() => open(unread.conversationId, unread.team)}>
              {listWords.read}
            </button>
          </p>
        )}
        <Thread
          key={key}
          thread={thread}
          approves={APPROVES}
          suggestions={site.suggestions?.[language]}
          gate={!accepted && <Notice visit={visit} />}
        />
      </main>
      {dialog === "menu" && (
        <Dialog title={words.conversations} shape="drawer" onClose={() => setDialog(undefined)}>
          {sidebar}
        </Dialog>
      )}
      {dialog === "memory" && <MemoryDialog team={team} onClose={() => setDialog(undefined)} />}
      {deleting && (
        <ConfirmDialog
          title={listWords.delete}
          hint={listWords.deleteHint(deleting.title ?? "")}
          yes={listWords.confirmDelete}
          no={words.keep}
          does={() => remove(deleting.conversationId)}
          onClose={() => setDeleting(undefined)}
        />
      )}
    </div>
  );
}
