import type { PaymentLink } from "@moot/client";
import { CreditCard } from "lucide-react";
import { moment, money } from "../text/format";
import { useLanguage, useWords } from "../text/words";
import { ExternalLink } from "../ui/ExternalLink";
import { useNow } from "../ui/useNow";

export function PaymentCard({ link }: { link: PaymentLink }) {
  const words = useWords();
  const language = useLanguage();
  const expired = Date.parse(link.expiresAt) < useNow(30_000);
  return (
    <section className="card stack entry-card">
      <h3 className="row">
        <CreditCard /> {words.payment}
      </h3>
      <p className="row apart">
        {link.product} <strong>{money(link.amount, link.currency, language)}</strong>
      </p>
      {link.paid || expired ? (
        <span className={`tag ${link.paid ? "good" : ""}`}>{link.paid ? words.paid : words.verdict.expired}</span>
      ) : (
        <div className="row">
          <ExternalLink href={link.url} className="button primary">
            {words.pay}
          </ExternalLink>
          <span className="muted small">{words.until(moment(link.expiresAt, language))}</span>
        </div>
      )}
    </section>
  );
}
