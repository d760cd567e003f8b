import { openQuestions, runningAnswer } from "@moot/client";
import { ArrowUp, Paperclip, Square, X } from "lucide-react";
import { type KeyboardEvent, type ReactNode, useEffect, useRef } from "react";
import { useStore } from "zustand";
import { useWords } from "../text/words";
import { IconButton } from "../ui/IconButton";
import { Problem } from "../ui/Problem";
import { useAttempt } from "../ui/useAttempt";
import { changeDraft, keepFile, useDraft } from "./drafts";
import type { ThreadStore } from "./store";
import "./composer.css";

const MAX_FILES = 10;
const FILE_TYPES = "image/jpeg,image/png,image/gif,image/webp,application/pdf";
const COMPOSING_KEY_CODE = 229;

export function Composer({ thread, children }: { thread: ThreadStore; children: ReactNode }) {
  const words = useWords();
  const { draftKey, view, conversation, send } = useStore(thread);
  const draft = useDraft(draftKey);
  const stopping = useAttempt();
  const input = useRef<HTMLTextAreaElement>(null);
  const picker = useRef<HTMLInputElement>(null);
  const working = view.crew.some(({ status }) => status === "working" || status === "waiting");
  const busy = working || Boolean(runningAnswer(view)) || (view.unanswered.length > 0 && view.handover === "none");
  const answering = openQuestions(view).some(({ answerSchema }) => !answerSchema);
  const tooMany = draft.files.length > MAX_FILES;
  const ready = !tooMany && (draft.content.trim() !== "" || draft.files.length > 0);
  const attach = (files: Iterable<File>) =>
    changeDraft(draftKey, { files: [...draft.files, ...[...files].map(keepFile)] });

  useEffect(() => {
    // On a phone the keyboard would cover the page. A frame must not take the focus from the site around it.
    if (matchMedia("(pointer: fine)").matches && (parent === window || document.hasFocus())) input.current?.focus();
  }, []);

  function submit(event: { preventDefault(): void }) {
    event.preventDefault();
    if (!ready) return;
    send();
    input.current?.focus();
  }

  function onKeyDown(event: KeyboardEvent) {
    // Safari ends the composition before it reports the Enter that ended it, and says so only in keyCode.
    const composing = event.nativeEvent.isComposing || event.keyCode === COMPOSING_KEY_CODE;
    if (event.key === "Enter" && !event.shiftKey && !composing) submit(event);
  }

  function stop() {
    input.current?.focus();
    void stopping.attempt(async () => conversation?.cancel({ onlyTurn: true }));
  }

  return (
    <form className="composer" onSubmit={submit}>
      {draft.files.length > 0 && (
        <ul className="plain-list row">
          {draft.files.map((file, index) => (
            <li key={file.id} className="file">
              <span>{file.name}</span>
              <IconButton
                icon={X}
                label={words.remove(file.name)}
                data-effect
                onClick={() => changeDraft(draftKey, { files: draft.files.toSpliced(index, 1) })}
              />
            </li>
          ))}
        </ul>
      )}
      <Problem error={tooMany ? words.tooManyFiles(MAX_FILES) : stopping.error} />
      <textarea
        ref={input}
        rows={1}
        aria-label={words.message}
        placeholder={answering ? words.answerPlaceholder : words.placeholder}
        enterKeyHint="send"
        value={draft.content}
        onChange={(event) => changeDraft(draftKey, { content: event.target.value })}
        onKeyDown={onKeyDown}
        onPaste={({ clipboardData }) => {
          // Word and Excel put a picture of the text on the clipboard beside it.
          if (!clipboardData.getData("text/plain")) attach(clipboardData.files);
        }}
      />
      <div className="composer-tools">
        <input
          ref={picker}
          hidden
          multiple
          type="file"
          accept={FILE_TYPES}
          onChange={({ target }) => {
            attach(target.files ?? []);
            target.value = "";
          }}
        />
        <IconButton icon={Paperclip} label={words.attach} onClick={() => picker.current?.click()} />
        {children}
        <span className="composer-actions">
          {busy && <IconButton icon={Square} label={words.stop} className="stop" data-effect onClick={stop} />}
          {(ready || !busy) && (
            <IconButton
              icon={ArrowUp}
              label={words.send}
              className="send"
              data-effect
              type="submit"
              disabled={!ready}
            />
          )}
        </span>
      </div>
    </form>
  );
}
