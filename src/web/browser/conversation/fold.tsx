import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";

interface FoldProps {
  class: string;
  id?: string;
  /** With none it cannot be closed. If it gets one later, as a growing list does, it stays open for whoever was in it. */
  heading?: ComponentChildren;
  open?: boolean;
  onOpen?(): void;
  /** Called only while it is open. */
  children(): ComponentChildren;
}

export function Fold({ class: name, id, heading, open = false, onOpen, children }: FoldProps) {
  const [chosen, choose] = useState<boolean>();
  const isOpen = !heading || (chosen ?? open);
  const toggle = (now: boolean) => {
    if (now !== isOpen) choose(now);
    if (now) onOpen?.();
  };
  return (
    <details
      class={`turn-fold ${name}`}
      id={id}
      open={isOpen}
      onToggle={(event) => toggle(event.currentTarget.open)}
      onFocusIn={heading ? undefined : () => choose(true)}
    >
      <summary class="turn-row" hidden={!heading}>
        {heading}
      </summary>
      {isOpen && children()}
    </details>
  );
}
