import { type ModelRequest, type ModelStart, route } from "@moot/client";
import { useState } from "react";
import { defineWords } from "../../text/words";
import { Dialog } from "../../ui/Dialog";
import { Problem } from "../../ui/Problem";
import { useApi, useIsAdmin } from "../session";
import { useCommonWords } from "../words";
import type { Span } from "./spans";

const useWords = defineWords(
  {
    sent: "What the model was sent",
    asJson: "As JSON",
    settings: "Settings and tools",
    logged: "What the log holds",
  },
  {
    sent: "发送给模型的内容",
    asJson: "以 JSON 显示",
    settings: "设置与工具",
    logged: "日志中的记录",
  },
  {
    sent: "傳送給模型的內容",
    asJson: "以 JSON 顯示",
    settings: "設定與工具",
    logged: "日誌中的記錄",
  },
);

type Block = { type: string; text?: string };
type Request = { system?: string | Block[]; messages?: { role: string; content: string | Block[] }[] };

export function SpanDialog({ span: { name, opening, closing }, onClose }: { span: Span; onClose: () => void }) {
  const admin = useIsAdmin();
  return (
    <Dialog title={name} shape="wide" onClose={onClose}>
      <div className="stack">
        {admin && opening.type === "model_start" && <Sent call={opening} />}
        {[...new Set([opening, closing])].map(
          (event) => event && <Part key={event.seq} title={event.type} value={event} />,
        )}
      </div>
    </Dialog>
  );
}

function Sent({ call }: { call: ModelStart }) {
  const { data, error } = useApi<ModelRequest>(route`/v1/conversations/${call.conversationId}/model-calls/${call.seq}`);
  const words = { ...useCommonWords(), ...useWords() };
  const [raw, setRaw] = useState(false);
  if (!data) return error ? <Problem error={error} /> : <p className="muted">{words.loading}</p>;
  const { system, messages = [], ...settings } = data.request as Request;
  return (
    <section className="stack" aria-label={words.sent}>
      <div className="row apart">
        <h3>{words.sent}</h3>
        <label className="row small">
          <input type="checkbox" checked={raw} onChange={() => setRaw(!raw)} /> {words.asJson}
        </label>
      </div>
      {raw ? (
        <pre className="json whole-request">{JSON.stringify(data.request, null, 2)}</pre>
      ) : (
        <>
          <Part title={words.settings} value={settings} closed />
          {system && <Part title="system" value={readable(system)} />}
          {messages.map(({ role, content }, index) => (
            <Part key={index} title={role} value={readable(content)} />
          ))}
        </>
      )}
      <h3>{words.logged}</h3>
    </section>
  );
}

function readable(content: string | Block[]): string {
  return typeof content === "string"
    ? content
    : content.map((block) => block.text ?? JSON.stringify(block, null, 2)).join("\n\n");
}

function Part({ title, value, closed }: { title: string; value: unknown; closed?: boolean }) {
  return (
    <details open={!closed}>
      <summary className="muted small">{title}</summary>
      <pre className="json">{typeof value === "string" ? value : JSON.stringify(value, null, 2)}</pre>
    </details>
  );
}
