import type { ConversationSummary } from "@moot/client";
import { Brain, Languages, SquarePen, Trash2 } from "lucide-react";
import { useStore } from "zustand";
import { viewOf } from "../teamViews";
import { moment } from "../text/format";
import { LANGUAGES, type Language } from "../text/language";
import { useLanguage, useWords } from "../text/words";
import type { ThreadStore } from "../thread/store";
import { IconButton } from "../ui/IconButton";
import { Problem } from "../ui/Problem";
import { ThemeButton } from "../ui/ThemeButton";
import type { ConversationList } from "./conversations";
import { useListWords } from "./listWords";
import { useVisitor } from "./visitor";

interface Props {
  thread: ThreadStore;
  list: ConversationList;
  onOpen: (conversationId?: string, team?: string) => void;
  onDelete: (conversation: ConversationSummary) => void;
  onMemory: () => void;
}

export function Sidebar({ thread, list, onOpen, onDelete, onMemory }: Props) {
  const words = useWords();
  const language = useLanguage();
  const listWords = useListWords();
  const openId = useStore(thread, ({ conversation }) => conversation?.id);
  const untitled = viewOf(thread.getState().team)?.words(language).form ?? words.untitled;
  return (
    <div className="sidebar">
      <button type="button" className="button" onClick={() => onOpen()}>
        <SquarePen /> {words.newChat}
      </button>
      <nav aria-label={words.conversations}>
        {list.conversations?.length === 0 && <p className="muted small">{words.noConversations}</p>}
        {list.conversations?.map((each) => {
          const { conversationId, team, createdAt } = each;
          const title = each.title || untitled;
          return (
            <div key={conversationId} className="listed">
              <button
                type="button"
                className="side-item"
                aria-current={conversationId === openId}
                onClick={() => onOpen(conversationId, team)}
              >
                <span>{title}</span>
                <span>
                  <time className="muted" dateTime={createdAt}>
                    {moment(createdAt, language)}
                  </time>
                  {list.unread.includes(each) && <strong className="unread">{listWords.newReply}</strong>}
                </span>
              </button>
              <IconButton
                icon={Trash2}
                label={listWords.delete}
                aria-description={title}
                onClick={() => onDelete({ ...each, title })}
              />
            </div>
          );
        })}
        {list.showOlder && (
          <button type="button" className="side-item muted" onClick={list.showOlder}>
            {words.showOlder}
          </button>
        )}
        {!list.conversations && <Problem error={list.error} />}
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
