import { type Identity, MootError } from "@moot/client";
import {
  BookOpen,
  ChartColumn,
  GitBranch,
  Hourglass,
  Inbox as InboxIcon,
  KeyRound,
  LogOut,
  MessageCircleQuestionMark,
  MessagesSquare,
  Network,
  UserRound,
  UserRoundSearch,
} from "lucide-react";
import { lazy, Suspense, useEffect } from "react";
import { SWRConfig } from "swr";
import { Link, Redirect, Route, Router, Switch, useLocation } from "wouter";
import { useHashLocation } from "wouter/use-hash-location";
import { defineWords, useLanguage } from "../text/words";
import { Guard } from "../ui/Guard";
import { IconButton } from "../ui/IconButton";
import mark from "../ui/mark.svg";
import { Problem } from "../ui/Problem";
import { ThemeButton } from "../ui/ThemeButton";
import { Conversations } from "./Conversations";
import { ClientPage } from "./clients/ClientPage";
import { ConversationPage } from "./conversation/ConversationPage";
import { Impact } from "./Impact";
import { Inbox } from "./Inbox";
import { Knowledge } from "./Knowledge";
import { Leads } from "./Leads";
import { LanguageSwitch } from "./language";
import { ModelFailures } from "./ModelProblems";
import { Questions } from "./Questions";
import { Releases } from "./Releases";
import { SignIn } from "./SignIn";
import { roleOf, signedInAs, signOut, useApi, useName, useSession } from "./session";
import { TeamChat } from "./TeamChat";
import { Teams } from "./Teams";
import { Tokens } from "./Tokens";
import { countWaiting, useInbox } from "./useInbox";
import { Waits } from "./Waits";
import { useCommonWords } from "./words";

const Overview = lazy(async () => ({ default: (await import("./Overview")).Overview }));

const useWords = defineWords(
  {
    console: "Console",
    title: "Moot console",
    offline: "The server cannot be reached, so what is shown may be out of date.",
    signOut: "Sign out",
    notStaff: "The console needs an admin or staff token, and this is not one.",
    broken: "This view could not be drawn. Reload the page.",
  },
  {
    console: "控制台",
    title: "Moot 控制台",
    offline: "无法连接服务器，显示的内容可能不是最新的。",
    signOut: "退出登录",
    notStaff: "控制台需要管理员或员工的令牌，这个令牌不是。",
    broken: "无法显示此页面，请刷新。",
  },
  {
    console: "控制台",
    title: "Moot 控制台",
    offline: "無法連接伺服器，顯示的內容可能不是最新的。",
    signOut: "登出",
    notStaff: "控制台需要管理員或職員的權杖，這個權杖不是。",
    broken: "無法顯示此頁，請重新載入。",
  },
);

const named = (en: string, hans: string, hant: string) => ({ en, "zh-Hans": hans, "zh-Hant": hant });

const VIEWS = [
  { path: "/overview", name: named("Overview", "概览", "概覽"), icon: ChartColumn, view: Overview, admin: true },
  { path: "/conversations", name: named("Conversations", "对话", "對話"), icon: MessagesSquare, view: Conversations },
  { path: "/inbox", name: named("Inbox", "收件箱", "收件箱"), icon: InboxIcon, view: Inbox },
  {
    path: "/questions",
    name: named("Questions", "待解答", "待解答"),
    icon: MessageCircleQuestionMark,
    view: Questions,
  },
  { path: "/waits", name: named("Waits", "等待", "等候"), icon: Hourglass, view: Waits },
  { path: "/leads", name: named("Leads", "潜在客户", "潛在客戶"), icon: UserRound, view: Leads },
  { path: "/teams", name: named("Teams", "团队", "團隊"), icon: Network, view: Teams },
  { path: "/knowledge", name: named("Knowledge", "知识库", "知識庫"), icon: BookOpen, view: Knowledge },
  { path: "/impact", name: named("Impact", "影响范围", "影響範圍"), icon: UserRoundSearch, view: Impact },
  { path: "/releases", name: named("Releases", "版本", "版本"), icon: GitBranch, view: Releases, admin: true },
  { path: "/tokens", name: named("Tokens", "令牌", "權杖"), icon: KeyRound, view: Tokens, admin: true },
];

function onError(error: unknown) {
  if (error instanceof MootError && error.status === 401) signOut(error.message);
}

/** On a phone the menu scrolls sideways. */
function showInMenu(link: HTMLAnchorElement | null) {
  link?.scrollIntoView({ block: "nearest", inline: "center" });
}

export function Console() {
  const token = useSession((session) => session.token);
  if (!token) return <SignIn />;
  // A cache for each token, so that nobody is shown what the last one fetched.
  return (
    <SWRConfig key={token} value={{ provider: () => new Map(), onError, errorRetryInterval: 1000 }}>
      <Router hook={useHashLocation}>
        <Shell />
      </Router>
    </SWRConfig>
  );
}

function Shell() {
  const words = { ...useCommonWords(), ...useWords() };
  const language = useLanguage();
  const [location] = useLocation();
  const { data: me, error } = useApi<Identity>("/v1/me");
  const name = useName();
  const staff = me?.role === "admin" || me?.role === "staff";
  const { data: inbox, error: inboxError } = useInbox(true);
  const waiting = inbox ? countWaiting(inbox) : 0;
  useEffect(() => {
    document.title = waiting ? `(${waiting}) ${words.title}` : words.title;
    return () => {
      document.title = words.title;
    };
  }, [waiting, words.title]);
  useEffect(() => me && signedInAs(me.userId), [me]);
  // Until then, the drafts may be those of whoever was signed in before.
  const isKnown = useSession(({ userId }) => userId === me?.userId);
  if (!me || !isKnown)
    return <main className="centered muted">{error ? <Problem error={error} /> : words.loading}</main>;
  if (!staff) return <SignIn refusal={words.notStaff} />;
  const views = VIEWS.filter(({ admin }) => !admin || me.role === "admin");
  return (
    <div className="console">
      <aside>
        <p className="brand">
          <img src={mark} alt="" /> <strong>Moot</strong>
        </p>
        <nav aria-label={words.console}>
          {views.map(({ path, name, icon: Icon }) => (
            <Link
              key={path}
              href={path}
              className="side-item"
              aria-current={location.startsWith(path)}
              ref={location.startsWith(path) ? showInMenu : undefined}
            >
              <Icon /> {name[language]}{" "}
              {path === "/inbox" && waiting > 0 && <span className="tag warn">{waiting}</span>}
            </Link>
          ))}
        </nav>
        <footer>
          <span className="muted small" title={me.userId}>
            {name} · {words.roles[roleOf(me)]}
          </span>
          <LanguageSwitch />
          <ThemeButton />
          <IconButton icon={LogOut} label={words.signOut} onClick={() => signOut()} />
        </footer>
      </aside>
      <div className="view">
        {inboxError instanceof MootError && inboxError.transient && (
          <p role="status" className="offline callout warn">
            {words.offline}
          </p>
        )}
        {me.role === "admin" && <ModelFailures />}
        <Guard key={location.split("/")[1]} fallback={<p className="page bad">{words.broken}</p>}>
          <Suspense>
            <Switch>
              <Route path="/conversations/:id">{({ id }) => <ConversationPage key={id} id={id} />}</Route>
              <Route path="/clients/*" component={ClientPage} />
              <Route path="/teams/:name/chat/:id?">
                {({ name, id }) => <TeamChat key={name} name={name} id={id} />}
              </Route>
              <Route path="/teams/:name" component={Teams} />
              {views.map(({ path, view: View }) => (
                <Route key={path} path={path}>
                  <View />
                </Route>
              ))}
              <Redirect to={views[0]?.path ?? ""} replace />
            </Switch>
          </Suspense>
        </Guard>
      </div>
    </div>
  );
}
