import { type NamedToken, type NamedTokens, route } from "@moot/client";
import { useState } from "react";
import { moment } from "../text/format";
import { defineWords, useLanguage } from "../text/words";
import { Act } from "./Act";
import { Form } from "./Form";
import { Page } from "./Page";
import { moot, roleOf, useApi, useMe } from "./session";
import { Table } from "./Table";
import { useCommonWords } from "./words";

const useWords = defineWords(
  {
    tokens: "Tokens",
    create: "Create token",
    name: "Name",
    role: "Role",
    reaches: {
      staff: "Staff: conversations, inbox",
      admin: "Admin: everything",
      auditor: "Auditor: reads everything",
      service: "Service: given teams",
    },
    teams: "Teams",
    everyTeam: "Every team",
    days: "Days",
    untilRevoked: "Until revoked",
    copy: (name: string) => `Copy the token of ${name} now. It is not shown again.`,
    none: "There are no named tokens. Give each person their own, so that the log says who did what.",
    created: "Created",
    expires: "Expires",
    never: "Never",
    expired: "Expired",
    access: "Access",
    yours: "You are signed in with it",
    revoke: "Revoke",
    stops: (name: string) => `This token of ${name} stops working. Clients whom they hold wait for a person again.`,
  },
  {
    tokens: "令牌",
    create: "创建令牌",
    name: "名称",
    role: "角色",
    reaches: {
      staff: "员工：对话、收件箱",
      admin: "管理员：全部权限",
      auditor: "审计员：只读全部",
      service: "服务：指定团队",
    },
    teams: "团队",
    everyTeam: "所有团队",
    days: "有效天数",
    untilRevoked: "直到撤销",
    copy: (name) => `请立即复制 ${name} 的令牌，之后不会再显示。`,
    none: "还没有具名令牌。请给每人一个，日志才能记录谁做了什么。",
    created: "创建时间",
    expires: "到期时间",
    never: "永不",
    expired: "已过期",
    access: "权限",
    yours: "你正在使用",
    revoke: "撤销",
    stops: (name) => `${name} 的这个令牌将失效，其正在接待的客户会重新等待人工服务。`,
  },
  {
    tokens: "權杖",
    create: "建立權杖",
    name: "名稱",
    role: "角色",
    reaches: {
      staff: "職員：對話、收件箱",
      admin: "管理員：全部權限",
      auditor: "審計員：唯讀全部",
      service: "服務：指定團隊",
    },
    teams: "團隊",
    everyTeam: "所有團隊",
    days: "有效日數",
    untilRevoked: "直至撤銷",
    copy: (name) => `請立即複製 ${name} 的權杖，之後不會再顯示。`,
    none: "還沒有具名權杖。請給每人一個，日誌才能記錄誰做了甚麼。",
    created: "建立時間",
    expires: "到期時間",
    never: "永不",
    expired: "已過期",
    access: "權限",
    yours: "你正在使用",
    revoke: "撤銷",
    stops: (name) => `${name} 的這個權杖將失效，其正在接待的客戶會重新等候職員。`,
  },
);

export function Tokens() {
  const words = { ...useCommonWords(), ...useWords() };
  const language = useLanguage();
  const me = useMe();
  const { data, error, mutate } = useApi<NamedTokens>("/v1/named-tokens");
  const [role, setRole] = useState("staff");
  const [created, setCreated] = useState<NamedToken>();
  async function create(field: (name: string) => string) {
    const teams = field("teams")
      .split(/[\s,，、]+/)
      .filter(Boolean);
    const json = { name: field("name"), role, teams, days: field("days") ? Number(field("days")) : undefined };
    setCreated(await moot.http.request<NamedToken>("POST", "/v1/named-tokens", { json }));
    setRole("staff");
    await mutate();
  }
  async function revoke({ name, tokenId }: NamedToken) {
    await moot.http.request("DELETE", route`/v1/named-tokens/${name}`, { query: { tokenId: tokenId ?? undefined } });
    if (created?.tokenId === tokenId) setCreated(undefined);
    await mutate();
  }
  return (
    <Page title={words.tokens} error={error}>
      <Form submit={words.create} does={create}>
        <label className="labelled">
          {words.name}
          <input name="name" className="field" required maxLength={64} autoComplete="off" />
        </label>
        <label className="labelled">
          {words.role}
          <select className="field" value={role} onChange={({ target }) => setRole(target.value)}>
            {Object.entries(words.reaches).map(([value, text]) => (
              <option key={value} value={value}>
                {text}
              </option>
            ))}
          </select>
        </label>
        {(role === "staff" || role === "service") && (
          <label className="labelled">
            {words.teams}
            <input
              name="teams"
              className="field"
              required={role === "service"}
              placeholder={role === "staff" ? words.everyTeam : undefined}
            />
          </label>
        )}
        <label className="labelled">
          {words.days}
          <input name="days" type="number" min={1} max={36_500} className="field" placeholder={words.untilRevoked} />
        </label>
      </Form>
      {created && (
        <p role="status" className="callout">
          {words.copy(created.name)} <code className="secret">{created.token}</code>
        </p>
      )}
      <Table
        label={words.tokens}
        rows={data?.tokens}
        keyOf={(token) => token.name + token.createdAt}
        empty={words.none}
        columns={{
          [words.name]: (token) => <strong>{token.name}</strong>,
          [words.role]: (token) => [words.roles[roleOf(token)], token.teams?.join(", ")].filter(Boolean).join(": "),
          [words.created]: (token) => <time>{moment(token.createdAt, language)}</time>,
          [words.expires]: ({ expiresAt }) => (
            <>
              <time>{expiresAt ? moment(expiresAt, language) : words.never}</time>{" "}
              {expiresAt && Date.parse(expiresAt) < Date.now() && <span className="tag warn">{words.expired}</span>}
            </>
          ),
          [words.access]: (token) =>
            token.tokenId === me?.tokenId ? (
              <span className="tag good">{words.yours}</span>
            ) : (
              <Act look="danger" confirm={words.stops(token.name)} does={() => revoke(token)}>
                {words.revoke}
              </Act>
            ),
        }}
      />
    </Page>
  );
}
