import { defineWords } from "../text/words";
import mark from "../ui/mark.svg";
import { Problem } from "../ui/Problem";
import { LanguageSwitch } from "./language";
import { signIn, useSession } from "./session";

const useWords = defineWords(
  {
    title: "Moot console",
    token: "Token",
    signIn: "Sign in",
    hint: "Use the sign-in link, or a token of your own. These commands give them:",
  },
  {
    title: "Moot 控制台",
    token: "令牌",
    signIn: "登录",
    hint: "请使用登录链接或你自己的令牌。以下命令可以生成：",
  },
  {
    title: "Moot 控制台",
    token: "權杖",
    signIn: "登入",
    hint: "請使用登入連結或你自己的權杖。以下指令可以產生：",
  },
);

export function SignIn({ refusal }: { refusal?: string }) {
  const words = useWords();
  const last = useSession((session) => session.refusal);
  return (
    <main className="centered">
      <form className="card stack sign-in" action={(form) => signIn(String(form.get("token")).trim())}>
        <img src={mark} alt="" width={40} />
        <h1>{words.title}</h1>
        <label className="labelled">
          {words.token}
          <input
            name="token"
            type="password"
            className="field"
            required
            pattern="\s*[!-~]+\s*"
            autoComplete="current-password"
          />
        </label>
        <Problem error={refusal ?? last} />
        <button type="submit" className="button primary">
          {words.signIn}
        </button>
        <p className="muted small">
          {words.hint} <code>moot up</code>, <code>moot token create</code>
        </p>
      </form>
      <LanguageSwitch />
    </main>
  );
}
