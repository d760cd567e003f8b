import mark from "../ui/mark.svg";
import { Problem } from "../ui/Problem";
import { signIn, useSession } from "./session";

export function SignIn({ refusal }: { refusal?: string }) {
  const last = useSession((session) => session.refusal);
  return (
    <main className="centered">
      <form className="card stack sign-in" action={(form) => signIn(String(form.get("token")).trim())}>
        <img src={mark} alt="" width={40} />
        <h1>Moot console</h1>
        <label className="labelled">
          Token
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
          Sign in
        </button>
        <p className="muted small">
          Use the link that <code>moot up</code> prints, or a token from <code>moot token create</code>.
        </p>
      </form>
    </main>
  );
}
