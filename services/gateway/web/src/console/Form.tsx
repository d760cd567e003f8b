import type { ReactNode, SubmitEvent } from "react";
import { Problem } from "../ui/Problem";
import { useAttempt } from "../ui/useAttempt";
import { useAllowed } from "./Act";

interface Props {
  submit: string;
  does: (field: (name: string) => string) => Promise<unknown>;
  children: ReactNode;
}

/** Fields in a row. What was typed stays until it has been accepted. */
export function Form({ submit, does, children }: Props) {
  const { attempt, busy, error } = useAttempt();
  function onSubmit(event: SubmitEvent<HTMLFormElement>) {
    event.preventDefault();
    const form = event.currentTarget;
    const entered = new FormData(form);
    void attempt(async () => {
      await does((name) => String(entered.get(name) ?? "").trim());
      form.reset();
    });
  }
  return (
    <form className="fields" aria-label={submit} onSubmit={onSubmit}>
      {children}
      <button type="submit" className="button primary" {...useAllowed(busy)} data-effect>
        {submit}
      </button>
      <Problem error={error} />
    </form>
  );
}
