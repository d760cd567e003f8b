import { Brain, Languages, SquarePen } from "lucide-react";
import { useState } from "react";
import useSWR from "swr";
import { useStore } from "zustand";
import { viewOf } from "../teamViews";
import { moment } from "../text/format";
import { LANGUAGES, type Language } from "../text/language";
import { useLanguage, useWords } from "../text/words";
import type { ThreadStore } from "../thread/store";
import { Problem } from "../ui/Problem";
import { ThemeButton } from "../ui/ThemeButton";
import { moot } from "./visit";
import { useVisitor } from "./visitor";

const PAGE = 50;
const MOST = 500;

interface Props {
  thread: ThreadStore;
  onOpen: (conversationId?: string, team?: string) => void;
  onMemory: () => void;
}

export function Sidebar({ thread, onOpen, onMemory }: Props) {
  const words = useWords();
  const language = useLanguage();
  const [limit, setLimit] = useState(PAGE);
  const openId = useStore(thread, ({ conversation }) => conversation?.id);
  // A conversation gets its title from its first message, a moment after that is stored.
  const spoken = useStore(thread, ({ view }) => view.entries.some((entry) => entry.type === "user_message"));
  const answered = useStore(thread, ({ view }) =>
    view.entries.some((entry) => entry.type === "answer" && entry.content),
  );
  const { data, error } = useSWR(
    ["conversations", limit, openId, spoken, answered],
    () => moot.conversations({ limit }),
    {
      keepPreviousData: true,
      revalidateOnMount: true,
    },
  );
  const untitled = viewOf(thread.getState().team)?.words(language).form ?? words.untitled;
  return (
    <div className="sidebar">
      <button type="button" className="button" onClick={() => onOpen()}>
        <SquarePen /> {words.newChat}
      </button>
      <nav aria-label={words.conversations}>
        {data?.conversations.length === 0 && <p className="muted small">{words.noConversations}</p>}
        {data?.conversations.map(({ conversationId, team, title, createdAt }) => (
          <button
            key={conversationId}
            type="button"
            className="side-item"
            aria-current={conversationId === openId}
            onClick={() => onOpen(conversationId, team)}
          >
            <span>{title || untitled}</span>
            <time className="muted" dateTime={createdAt}>
              {moment(createdAt, language)}
            </time>
          </button>
        ))}
        {data?.next && limit < MOST && (
          <button type="button" className="side-item muted" onClick={() => setLimit(limit + PAGE)}>
            {words.showOlder}
          </button>
        )}
        {!data && <Problem error={error} />}
      </nav>
      <footer>
        <button type="button" className="side-item row" onClick={onMemory}>
          <Brain /> {words.memory}
        </button>
        <div className="row apart">
          <label className="side-item row">
            <Languages />
            <span className="spoken">{words.language}</span>
            <select
              value={language}
              onChange={({ target }) => useVisitor.setState({ language: target.value as Language })}
            >
              {Object.entries(LANGUAGES).map(([tag, name]) => (
                <option key={tag} value={tag} lang={tag}>
                  {name}
                </option>
              ))}
            </select>
          </label>
          <ThemeButton />
        </div>
      </footer>
    </div>
  );
}
