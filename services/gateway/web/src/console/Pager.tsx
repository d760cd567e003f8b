import { useCommonWords } from "./words";

interface Props {
  offset: number;
  size: number;
  /** The offset of the following page, if there is one. */
  next?: number | null;
  go: (offset: number) => void;
  /** For a list that is not in the order of time. */
  labels?: { newer: string; older: string };
}

export function Pager({ offset, size, next, go, labels }: Props) {
  const common = useCommonWords();
  const { newer, older } = labels ?? common;
  return (
    <div className="row">
      {offset > 0 && (
        <button type="button" className="button" onClick={() => go(Math.max(0, offset - size))}>
          {newer}
        </button>
      )}
      {next && (
        <button type="button" className="button" onClick={() => go(next)}>
          {older}
        </button>
      )}
    </div>
  );
}
