import { MessagesSquare } from "lucide-react";
import { useState } from "react";

export function Brand({ name, logoUrl }: { name: string; logoUrl?: string | null }) {
  const [broken, setBroken] = useState(false);
  return (
    <h1 className="brand">
      {logoUrl && !broken ? (
        <img src={logoUrl} alt="" onError={() => setBroken(true)} />
      ) : (
        <span className="brand-mark">
          <MessagesSquare />
        </span>
      )}
      <span>{name}</span>
    </h1>
  );
}
