import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";

interface FoldProps {
  class: string;
  id?: string;
  /** With none it cannot be closed. If it gets one later, as a growing list does, it stays open for whoever was in it. */
  heading?: ComponentChildren;
  open?: boolean;
  /** Called only while it is open. */
  children(): ComponentChildren;
}

export function Fold({ class: name, id, heading, open = false, children }: FoldProps) {
  const [chosen, choose] = useState<boolean>();
  const isOpen = !heading || (chosen ?? open);
  return (
    <details
      class={`turn-fold ${name}`}
      id={id}
      open={isOpen}
      onToggle={(event) => event.currentTarget.open !== isOpen && choose(!isOpen)}
      onFocusIn={heading ? undefined : () => choose(true)}
    >
      <summary class="turn-row" hidden={!heading}>
        {heading}
      </summary>
      {isOpen && children()}
    </details>
  );
}
