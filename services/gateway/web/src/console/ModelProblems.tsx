import type { ModelProblem, Workers } from "@moot/client";
import { humanize, moment } from "../text/format";
import { defineWords, useLanguage } from "../text/words";
import { useApi } from "./session";

const useWords = defineWords(
  {
    causes: {
      invalid_key: "The provider does not accept the key",
      forbidden: "The provider does not allow this account or region",
      billing: "The account has a billing problem",
      unknown_model: "The provider does not know this model",
      too_long: "A prompt was too long for the model",
      over_quota: "The account is over its quota",
      rejected: "The provider rejected a request",
      transient: "The provider failed or could not be reached",
    } as Record<string, string>,
    failed: (count: number) => `Calls to ${count === 1 ? "a model" : `${count} models`} have failed.`,
    run: "Run",
    forTheFix: "for the fix.",
    notes: "Notes on models",
    queue: "Queue",
    price: "Guessed price",
  },
  {
    causes: {
      invalid_key: "服务商不接受这个密钥",
      forbidden: "服务商不允许这个账号或地区使用",
      billing: "账号的付费有问题",
      unknown_model: "服务商不认识这个模型",
      too_long: "提示词超出了模型的长度限制",
      over_quota: "账号已超出配额",
      rejected: "服务商拒绝了请求",
      transient: "服务商出错或无法连接",
    },
    failed: (count) => `有 ${count} 个模型调用失败。`,
    run: "请运行",
    forTheFix: "查看解决办法。",
    notes: "模型提示",
    queue: "排队",
    price: "估算价格",
  },
  {
    causes: {
      invalid_key: "供應商不接受這個金鑰",
      forbidden: "供應商不允許這個帳戶或地區使用",
      billing: "帳戶的付款有問題",
      unknown_model: "供應商不認識這個模型",
      too_long: "提示詞超出了模型的長度限制",
      over_quota: "帳戶已超出配額",
      rejected: "供應商拒絕了請求",
      transient: "供應商出錯或無法連接",
    },
    failed: (count) => `有 ${count} 個模型呼叫失敗。`,
    run: "請執行",
    forTheFix: "查看解決方法。",
    notes: "模型備註",
    queue: "排隊",
    price: "估算價格",
  },
);

const isFailure = ({ kind }: ModelProblem) => kind !== "queue" && kind !== "price";
const time = ({ at }: ModelProblem) => (at ? Date.parse(at) : 0);

/** What every worker reports, oldest first. Only an admin may ask. */
function useProblems() {
  const workers = useApi<Workers>("/v1/workers", undefined, 3000).data?.workers ?? [];
  return workers
    .flatMap(({ service, host, pid, modelProblems }) =>
      (modelProblems ?? []).map((problem) => ({ ...problem, worker: `${service}, ${host} ${pid}` })),
    )
    .toSorted((one, other) => time(one) - time(other));
}

function lastOfEach<T>(items: T[], keyOf: (item: T) => string): T[] {
  return [...new Map(items.map((item) => [keyOf(item), item])).values()];
}

/** The models whose last call failed, each with its provider's own words. */
export function ModelFailures() {
  const words = useWords();
  const language = useLanguage();
  // Not by their words, which may hold the id of a request.
  const failures = lastOfEach(useProblems().filter(isFailure), ({ model, kind }) => `${kind} ${model}`);
  if (failures.length === 0) return null;
  const count = new Set(failures.map(({ model }) => model)).size;
  const sameWords = ({ kind, detail }: ModelProblem) => `${kind} ${detail}`;
  const newestFirst = lastOfEach(failures, sameWords).toSorted((one, other) => time(other) - time(one));
  return (
    <div role="alert" className="model-failures callout bad">
      <details open>
        <summary>
          <strong>{words.failed(count)}</strong> {words.run} <code>moot doctor</code> {words.forTheFix}
        </summary>
        {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it */}
        <ul className="plain-list small" tabIndex={0}>
          {newestFirst.map((failure) => {
            const models = failures.filter((each) => sameWords(each) === sameWords(failure)).map(({ model }) => model);
            return (
              <li key={sameWords(failure)}>
                <strong>{models.join(", ")}</strong> · {words.causes[failure.kind] ?? humanize(failure.kind)}
                {failure.at && <time dateTime={failure.at}> · {moment(failure.at, language)}</time>}
                <p className="muted">{failure.detail}</p>
              </li>
            );
          })}
        </ul>
      </details>
    </div>
  );
}

/** Queues and guessed prices. Neither stops an answer. */
export function ModelNotes() {
  const words = useWords();
  // Each worker counts only its own queue, and says so once for each release that it serves.
  const keyOf = ({ kind, model, detail, worker }: ModelProblem & { worker: string }) =>
    `${kind} ${model} ${kind === "queue" ? worker : detail}`;
  const notes = lastOfEach(
    useProblems().filter((problem) => !isFailure(problem)),
    keyOf,
  );
  if (notes.length === 0) return null;
  return (
    <ul className="model-notes plain-list muted small" aria-label={words.notes}>
      {notes.map((note) => (
        <li key={keyOf(note)}>
          <span className="tag">{note.kind === "queue" ? words.queue : words.price}</span>{" "}
          {note.kind === "queue" ? `${note.model}: ${note.detail} (${note.worker})` : note.detail}
        </li>
      ))}
    </ul>
  );
}
