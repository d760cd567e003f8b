import type { TeamInfo } from "@moot/client";
import { Menu, SquarePen, X } from "lucide-react";
import { useEffect, useState } from "react";
import { useStore } from "zustand";
import { viewOf } from "../teamViews";
import { useLanguage, useWords } from "../text/words";
import { openThread } from "../thread/store";
import { Thread } from "../thread/Thread";
import { Dialog } from "../ui/Dialog";
import { IconButton } from "../ui/IconButton";
import { Brand } from "./Brand";
import { EMBEDDED, tellHost } from "./host";
import { MemoryDialog } from "./MemoryDialog";
import { Notice, recordAcceptance, useAccepted } from "./Notice";
import { Sidebar } from "./Sidebar";
import { moot, type Visit } from "./visit";
import { useTab } from "./visitor";
import "./chat.css";

const APPROVES = ["user" as const];

export function Chat({ visit, team }: { visit: Visit; team: TeamInfo }) {
  const { site, teams } = visit;
  const words = useWords();
  const language = useLanguage();
  const [dialog, setDialog] = useState<"menu" | "memory">();
  const threadOf = (conversationId?: string, teamName?: string) =>
    openThread({
      moot,
      team: (conversationId && teams.find(({ name }) => name === teamName)) || team,
      conversationId,
      beforeWriting: recordAcceptance(),
    });
  const [{ thread, key }, setOpen] = useState(() => {
    const tab = useTab.getState();
    return { thread: threadOf(tab.conversationId, tab.team), key: 0 };
  });
  const conversationId = useStore(thread, ({ conversation }) => conversation?.id);
  const accepted = useAccepted(visit);
  const name = site.name ?? viewOf(team)?.words(language).title ?? "Moot";

  useEffect(
    () => void useTab.setState({ conversationId, team: thread.getState().team.name }),
    [conversationId, thread],
  );
  useEffect(() => {
    document.title = name;
  }, [name]);

  function open(id?: string, teamName?: string) {
    setDialog(undefined);
    if (id && id === conversationId) return;
    thread.getState().close();
    setOpen({ thread: threadOf(id, teamName), key: key + 1 });
  }

  const brand = <Brand name={name} logoUrl={site.logoUrl} />;
  const sidebar = <Sidebar thread={thread} onOpen={open} onMemory={() => setDialog("memory")} />;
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
    </div>
  );
}
