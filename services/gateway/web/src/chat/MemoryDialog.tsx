import type { TeamInfo } from "@moot/client";
import { Trash2 } from "lucide-react";
import { useState } from "react";
import useSWR from "swr";
import { viewOf } from "../teamViews";
import { humanize, plainValue } from "../text/format";
import { useLanguage, useWords } from "../text/words";
import { MEMORY, memoryChanged } from "../thread/memory";
import { ConfirmDialog } from "../ui/ConfirmDialog";
import { Dialog } from "../ui/Dialog";
import { IconButton } from "../ui/IconButton";
import { Problem } from "../ui/Problem";
import { useAttempt } from "../ui/useAttempt";
import { moot } from "./visit";

export function MemoryDialog({ team, onClose }: { team: TeamInfo; onClose: () => void }) {
  const words = useWords();
  const language = useLanguage();
  const { data: facts, error } = useSWR([MEMORY], () => moot.memory(), { dedupingInterval: 0 });
  const deleting = useAttempt();
  const [confirming, setConfirming] = useState(false);
  const forget = (key?: string) => moot.forget(key).then(memoryChanged);
  return (
    <Dialog title={words.memory} onClose={onClose}>
      <div className="stack">
        <p className="muted small">{words.memoryHint}</p>
        {facts?.length === 0 && <p>{words.noMemory}</p>}
        <ul className="plain-list facts">
          {facts?.map(({ key, value }) => {
            const [label, text] = viewOf(team)?.describe(key, value, language) ?? [
              humanize(key),
              plainValue(value, words),
            ];
            return (
              <li key={key}>
                <span>
                  <span className="muted small">{label}</span>
                  <span>{text}</span>
                </span>
                <IconButton
                  icon={Trash2}
                  label={words.forget(label)}
                  disabled={deleting.busy}
                  data-effect
                  onClick={() => deleting.attempt(() => forget(key))}
                />
              </li>
            );
          })}
        </ul>
        <Problem error={deleting.error ?? error} />
        {Boolean(facts?.length) && (
          <button type="button" className="button danger" onClick={() => setConfirming(true)}>
            {words.forgetAll}
          </button>
        )}
      </div>
      {confirming && (
        <ConfirmDialog
          title={words.forgetAll}
          hint={words.forgetAllHint}
          yes={words.confirmForgetAll}
          no={words.keep}
          does={forget}
          onClose={() => setConfirming(false)}
        />
      )}
    </Dialog>
  );
}
