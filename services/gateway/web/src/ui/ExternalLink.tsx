import type { ReactNode } from "react";

const SAFE = /^(https?:\/\/|mailto:|tel:)/i;

interface Props {
  href: string | null | undefined;
  className?: string;
  children: ReactNode;
}

/** Every address that a model, a tool or a document supplies goes through this. Any other scheme stays text. */
export function ExternalLink({ href, className, children }: Props) {
  if (!href || !SAFE.test(href)) return children;
  return (
    <a href={href} title={href} className={className} target="_blank" rel="noopener noreferrer">
      {children}
    </a>
  );
}
