import { useLanguage } from "../text/words";
import { type Assessment, TONES, VERDICTS } from "./assessment";
import { useConsultingWords } from "./words";

export function Outcome({ output }: { output: unknown }) {
  const words = useConsultingWords();
  const list = new Intl.ListFormat(useLanguage());
  const { results } = output as Assessment;
  return VERDICTS.map((verdict) => {
    const names = results.filter((result) => result.verdict === verdict).map(({ name }) => name);
    return (
      names.length > 0 && (
        <div key={verdict} className="row">
          <span className={`tag ${TONES[verdict]}`}>
            {words.verdicts[verdict]} · {names.length}
          </span>
          {verdict === "eligible" && list.format(names)}
        </div>
      )
    );
  });
}
