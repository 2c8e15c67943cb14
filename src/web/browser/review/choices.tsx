import { counted, localTime } from "../../../text/format.ts";
import { useQuery } from "../data.ts";
import { Answered, Empty } from "../parts/notice.tsx";
import { linkTo } from "../route.ts";

function go(event: SubmitEvent): void {
  event.preventDefault();
  const range = new FormData(event.currentTarget as HTMLFormElement).get("range");
  location.assign(linkTo("review", { range: String(range).trim() }));
}

export function Choices() {
  const asked = useQuery("review_choices", {});
  return (
    <div class="column review-choices">
      <h1>Review</h1>
      <form onSubmit={go}>
        <input
          class="control"
          name="range"
          aria-label="Commit or range"
          placeholder="A commit, or a range such as main...HEAD"
          required
          autocomplete="off"
          spellcheck={false}
        />
        <button class="control" type="submit">
          Review
        </button>
      </form>
      <Answered asked={asked}>
        {({ branch, commits }) =>
          commits.length === 0 ? (
            <Empty title="Nothing is committed yet" hint="Run `git commit`, and the commit will be here." />
          ) : (
            <>
              {branch && (
                <>
                  <h2>This branch</h2>
                  <div class="card">
                    <a href={linkTo("review", { range: branch.range })}>
                      <strong>{branch.name}</strong>
                      <span class="quiet">
                        {counted(branch.commits, "commit")} ahead of {branch.base}
                      </span>
                    </a>
                  </div>
                </>
              )}
              <h2>Recent commits</h2>
              <div class="card">
                {commits.map(({ commit, subject, author, authored_at }) => (
                  <a href={linkTo("review", { range: commit.slice(0, 12) })}>
                    <code class="quiet">{commit.slice(0, 7)}</code>
                    <strong>{subject}</strong>
                    <span class="quiet">
                      {author} · {localTime(Date.parse(authored_at))}
                    </span>
                  </a>
                ))}
              </div>
            </>
          )
        }
      </Answered>
    </div>
  );
}
