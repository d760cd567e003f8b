import type { Attachment } from "@moot/client";
import { Paperclip } from "lucide-react";
import type { ReactNode } from "react";
import { useWords } from "../text/words";
import { Problem } from "../ui/Problem";
import { saveFile } from "../ui/saveFile";
import { useAttempt } from "../ui/useAttempt";
import { Photo } from "./Photo";
import { useIsUser, useReading } from "./reading";
import { Stamp } from "./Stamp";

// Never SVG, which could run a script when it is opened.
const PHOTO = /^image\/(jpeg|png|gif|webp)$/;

interface Props {
  content: string;
  attachments?: (Pick<Attachment, "name"> & Partial<Attachment>)[];
  pending?: boolean;
  /** The event that stored it. */
  stored?: { at: string; by?: string | null };
  children?: ReactNode;
}

export function UserMessage({ content, attachments = [], pending, stored, children }: Props) {
  const words = useWords();
  const { conversation } = useReading();
  const { attempt, error } = useAttempt();
  const other = useIsUser(stored?.by) ? undefined : stored?.by;
  return (
    <div className="said" data-message="own">
      <article className="user-message" aria-label={words.you} aria-busy={pending}>
        {attachments.map(
          ({ attachmentId, name, mediaType = "" }) =>
            conversation &&
            attachmentId &&
            PHOTO.test(mediaType) && (
              <Photo key={attachmentId} conversation={conversation} attachmentId={attachmentId} name={name} />
            ),
        )}
        {attachments.map(({ attachmentId, name }) => (
          <button
            key={attachmentId ?? name}
            type="button"
            className="file"
            disabled={!attachmentId}
            onClick={() =>
              conversation &&
              attachmentId &&
              attempt(async () => saveFile(await conversation.download(attachmentId), name))
            }
          >
            <Paperclip /> <span>{name}</span>
          </button>
        ))}
        {content && <p className="bubble">{content}</p>}
        <Problem error={error} />
        {children}
      </article>
      {stored && (
        <p className="stamp">
          {other && <span className="warn">{words.onBehalf} · </span>}
          <Stamp at={stored.at} by={other} />
        </p>
      )}
    </div>
  );
}
