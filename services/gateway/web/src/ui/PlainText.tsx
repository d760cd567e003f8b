import { ExternalLink } from "./ExternalLink";

// ASCII only: Chinese puts no space after an address, and a browser copies one in ASCII.
const ADDRESS = /((?:https?:\/\/|\bwww\.)[!#-;=?-~]+|\b[\w.+-]{1,64}@[a-z\d-]+(?:\.[a-z\d-]+)+)/i;

/** What a person typed, exactly, with its addresses as links. */
export function PlainText({ children }: { children: string }) {
  return (
    <p className="as-written">
      {children.split(ADDRESS).map((part, index) => (index % 2 ? <Address key={index} found={part} /> : part))}
    </p>
  );
}

function Address({ found }: { found: string }) {
  // The sentence's own punctuation, and a bracket that the address did not open.
  const text = found.replace(found.includes("(") ? /[.,;:!?'*\]]+$/ : /[.,;:!?'*\])]+$/, "");
  const scheme = /^https?:/i.test(text) ? "" : /^www\./i.test(text) ? "https://" : "mailto:";
  return (
    <>
      <ExternalLink href={scheme + text}>{text}</ExternalLink>
      {found.slice(text.length)}
    </>
  );
}
