import { Code } from "./code/code.tsx";
import { Conversation } from "./conversation/conversation.tsx";
import { History } from "./history/history.tsx";
import { Review } from "./review/review.tsx";
import { linkTo, useRoute, type View } from "./route.ts";
import { saved } from "./saved.ts";
import { Usage } from "./usage/usage.tsx";

const SCREENS = { history: History, session: Conversation, code: Code, review: Review, usage: Usage };

const TABS = { history: "History", code: "Code", review: "Review", usage: "Usage" };

export function App() {
  const { view, route } = useRoute();
  const Screen = Object.hasOwn(SCREENS, view) ? SCREENS[view as View] : History;
  return (
    <>
      <header class="bar">
        <span class="brand">convtrack</span>
        {!saved && (
          <nav aria-label="Screens">
            {Object.entries(TABS).map(([name, title]) => (
              <a href={linkTo(name as View)} aria-current={name === view ? "page" : undefined}>
                {title}
              </a>
            ))}
          </nav>
        )}
      </header>
      <main>
        <Screen route={route} />
      </main>
    </>
  );
}
