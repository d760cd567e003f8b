import { memo, type ReactNode } from "react";
import ReactMarkdown, { type Components, type Options } from "react-markdown";
import remarkCjkFriendly from "remark-cjk-friendly";
import remarkGfm from "remark-gfm";
import { useWords } from "../text/words";
import { ExternalLink } from "./ExternalLink";
import { Guard } from "./Guard";
import "./markdown.css";

// One tilde is a range in Chinese ("3~5年"), and CommonMark alone leaves "**条件：**年薪" unemphasised.
const PLUGINS: Options["remarkPlugins"] = [[remarkGfm, { singleTilde: false }], remarkCjkFriendly];
const CHINESE_PUNCTUATION = /[（），。；：！？、「」“”]/;

const COMPONENTS: Components = {
  a: ({ href, children }) => <Link href={href}>{children}</Link>,
  img: ({ src, alt }) => <ImageAsLink src={src} alt={alt} />,
  table: ({ children }) => (
    <div className="table-scroll">
      <table>{children}</table>
    </div>
  ),
};

/** Untrusted Markdown. HTML in it is shown as text, and it can make the browser load nothing. */
export const Markdown = memo(function Markdown({ children }: { children: string }) {
  return (
    <div className="markdown">
      <Guard fallback={<p>{children}</p>}>
        <ReactMarkdown remarkPlugins={PLUGINS} components={COMPONENTS}>
          {children}
        </ReactMarkdown>
      </Guard>
    </div>
  );
});

/** A bare address runs to the next space, and Chinese has none: end it at the first punctuation mark. */
function Link({ href, children }: { href?: string; children: ReactNode }) {
  const bare = typeof children === "string" && href === encodeURI(children) ? children : "";
  const end = bare.search(CHINESE_PUNCTUATION);
  if (end < 0) return <ExternalLink href={href}>{children}</ExternalLink>;
  return (
    <>
      <ExternalLink href={bare.slice(0, end)}>{bare.slice(0, end)}</ExternalLink>
      {bare.slice(end)}
    </>
  );
}

function ImageAsLink({ src, alt }: { src?: string; alt?: string }) {
  const words = useWords();
  return <ExternalLink href={src}>[{alt || words.image}]</ExternalLink>;
}
