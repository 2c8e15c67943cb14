import "./filters.css";
import { useState } from "preact/hooks";
import { useQuery } from "../data.ts";
import { amendRoute, type Route } from "../route.ts";

const PERIODS: Record<string, string> = {
  today: "Today",
  "7d": "Last 7 days",
  "30d": "Last 30 days",
  "90d": "Last 90 days",
};
const DATES = "dates";

/** The parameters that History and Usage both pass on. */
export const scopeOf = ({ all, assistant, since, until }: Route) => ({ all, assistant, since, until });

export const isNarrowed = ({ assistant, branch, since, until }: Route): boolean =>
  !!(assistant || branch || since || until);

interface ChoiceProps {
  label: string;
  value?: string;
  /** What choosing nothing means. */
  any: string;
  options: [value: string, name: string][];
  onChange(value: string): void;
}

export function Choice({ label, value = "", any, options, onChange }: ChoiceProps) {
  const isListed = !value || options.some(([each]) => each === value);
  return (
    <select
      class={`control${value ? " chosen" : ""}`}
      aria-label={label}
      value={value}
      onChange={(event) => onChange(event.currentTarget.value)}
    >
      <option value="">{any}</option>
      {!isListed && <option value={value}>{value}</option>}
      {options.map(([each, name]) => (
        <option value={each}>{name}</option>
      ))}
    </select>
  );
}

const DateField = ({ label, name, route }: { label: string; name: string; route: Route }) => (
  <label>
    {label}
    <input
      type="date"
      class="control"
      min="2000-01-01"
      max="9999-12-31"
      defaultValue={route[name]}
      onChange={({ currentTarget }) => currentTarget.validity.valid && amendRoute({ [name]: currentTarget.value })}
    />
  </label>
);

function Period({ route }: { route: Route }) {
  const { since, until } = route;
  const [wantsDates, setWantsDates] = useState(false);
  const hasDates = wantsDates || !!until || (!!since && !PERIODS[since]);
  function choose(value: string): void {
    setWantsDates(value === DATES);
    amendRoute({ since: value === DATES ? undefined : value, until: undefined });
  }
  const options = Object.entries({ ...PERIODS, [DATES]: "Between dates" });
  return (
    <>
      <Choice label="Date" any="Any time" value={hasDates ? DATES : since} options={options} onChange={choose} />
      {hasDates && <DateField label="From" name="since" route={route} />}
      {hasDates && <DateField label="To" name="until" route={route} />}
    </>
  );
}

export function Filters({ route, byBranch }: { route: Route; byBranch?: boolean }) {
  const { assistants = [], branches = [] } = useQuery("choices", { all: route.all }, { follow: true }).answer ?? {};
  const choice = (name: string, label: string, values: string[]) => (
    <Choice
      label={label}
      any={`Any ${name}`}
      value={route[name]}
      options={values.map((value) => [value, value])}
      onChange={(value) => amendRoute({ [name]: value })}
    />
  );
  return (
    <>
      {choice("assistant", "Assistant", assistants)}
      {byBranch && choice("branch", "Branch", branches)}
      <Period route={route} />
    </>
  );
}
