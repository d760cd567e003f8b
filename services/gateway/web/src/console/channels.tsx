import type { DeliveryFailed } from "@moot/client";
import { defineWords } from "../text/words";

export const useChannelWords = defineWords(
  {
    names: { whatsapp: "WhatsApp", wechat: "WeChat" } as Record<string, string>,
    notDelivered: "Not delivered",
    failures: {
      outside_window: (app) => `${app}'s time for replies is over. It is sent when they next write.`,
      message_limit: (app) => `${app} allows no more replies. It is sent when they next write.`,
      unavailable: (app) => `${app} has not taken it. It is still being tried.`,
      refused: (app) => `${app} refused it. It is not sent again.`,
      undeliverable: (app) => `${app} could not deliver it. It is not sent again.`,
    } as Record<string, (app: string) => string>,
    open: (app: string, until: string) => `${app} takes replies until ${until}`,
    left: (count: number) => `${count} left`,
    closed: (app: string) => `${app} takes no more replies. What you send waits until the client next writes.`,
  },
  {
    names: { whatsapp: "WhatsApp", wechat: "微信" },
    notDelivered: "未送达",
    failures: {
      outside_window: (app) => `已超过${spaced(app)}的回复时限，客户下次发消息时会补发。`,
      message_limit: (app) => `已达到${spaced(app)}的回复条数上限，客户下次发消息时会补发。`,
      unavailable: (app) => `${spaced(app)}暂未接收，仍在重试。`,
      refused: (app) => `${spaced(app)}拒收，不会重发。`,
      undeliverable: (app) => `${spaced(app)}无法送达，不会重发。`,
    },
    open: (app, until) => `${spaced(app)}可回复至 ${until}`,
    left: (count) => `还可发 ${count} 条`,
    closed: (app) => `${spaced(app)}暂时不能再回复。现在发送的内容，要等客户下次发消息时才会送达。`,
  },
  {
    names: { whatsapp: "WhatsApp", wechat: "微信" },
    notDelivered: "未送達",
    failures: {
      outside_window: (app) => `已超過${spaced(app)}的回覆時限，客戶下次傳訊息時會補發。`,
      message_limit: (app) => `已達到${spaced(app)}的回覆數量上限，客戶下次傳訊息時會補發。`,
      unavailable: (app) => `${spaced(app)}暫未接收，仍在重試。`,
      refused: (app) => `${spaced(app)}拒收，不會重發。`,
      undeliverable: (app) => `${spaced(app)}無法送達，不會重發。`,
    },
    open: (app, until) => `${spaced(app)}可回覆至 ${until}`,
    left: (count) => `尚可傳送 ${count} 則`,
    closed: (app) => `${spaced(app)}暫時不能再回覆。現在傳送的內容，要待客戶下次傳訊息時才會送達。`,
  },
);

/** A name in Latin letters is set apart from the Chinese around it. */
function spaced(name: string): string {
  return /^\w/.test(name) ? ` ${name} ` : name;
}

/** The chat app that carries a conversation, if one does. Only a channel makes such ids. */
export function ChannelTag({ conversationId }: { conversationId: string }) {
  const name = useChannelWords().names[/^conv_(whatsapp|wechat)_/.exec(conversationId)?.[1] ?? ""];
  return name ? <span className="tag">{name}</span> : null;
}

export type Failure = Pick<DeliveryFailed, "channel" | "code"> & Partial<DeliveryFailed>;

/** Such a message goes out by itself when the client next writes. */
export function isKept({ code }: Failure): boolean {
  return code === "outside_window" || code === "message_limit";
}

/** Why a message was not delivered. If it was tried, the platform's own words follow. */
export function WhyUndelivered({ failure: { channel, code, reason, deliveryId } }: { failure: Failure }) {
  const words = useChannelWords();
  const meaning = words.failures[code]?.(words.names[channel] ?? channel);
  return (
    <>
      {meaning} {(deliveryId || !meaning) && <span className="muted">{reason}</span>}
    </>
  );
}
