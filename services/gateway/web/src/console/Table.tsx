import type { ReactNode } from "react";
import { useCommonWords } from "./words";

interface Props<Row> {
  label: string;
  /** Undefined while they load. */
  rows: Row[] | undefined;
  keyOf: (row: Row) => string;
  /** By heading. */
  columns: Record<string, (row: Row) => ReactNode>;
  empty: string;
}

export function Table<Row>({ label, rows, keyOf, columns, empty }: Props<Row>) {
  const words = useCommonWords();
  if (!rows?.length) return <p className="empty">{rows ? empty : words.loading}</p>;
  return (
    <div className="table-scroll records">
      <table aria-label={label}>
        <thead>
          <tr>
            {Object.keys(columns).map((heading) => (
              <th key={heading}>{heading}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <tr key={keyOf(row)}>
              {Object.entries(columns).map(([heading, cell]) => (
                <td key={heading} data-heading={heading}>
                  {cell(row)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
