import type { Conversation } from "@moot/client";
import { useEffect, useState } from "react";
import "./photo.css";

interface Props {
  conversation: Conversation;
  attachmentId: string;
  name: string;
}

/** A preview, fetched once it is on the screen. Its size is fixed, so that nothing moves when it arrives. */
export function Photo({ conversation, attachmentId, name }: Props) {
  const [frame, setFrame] = useState<HTMLElement | null>(null);
  const [url, setUrl] = useState<string>();
  useEffect(() => {
    if (!frame) return;
    let made: Promise<string | undefined> | undefined;
    const observer = new IntersectionObserver((seen) => {
      if (!seen.some(({ isIntersecting }) => isIntersecting)) return;
      observer.disconnect();
      // The button below it says why, if the file cannot be fetched.
      made = conversation.download(attachmentId).then(URL.createObjectURL, () => undefined);
      void made.then(setUrl);
    });
    observer.observe(frame);
    return () => {
      observer.disconnect();
      void made?.then((url) => url && URL.revokeObjectURL(url));
    };
  }, [frame, conversation, attachmentId]);
  return (
    <a ref={setFrame} className="photo" href={url} target="_blank" rel="noreferrer">
      {url && <img src={url} alt={name} />}
    </a>
  );
}
