import "./base.css";
import { render } from "preact";
import { App } from "./app.tsx";
import { keepPlaces } from "./place.ts";
import { recallTheme } from "./theme.tsx";

recallTheme();
keepPlaces();
render(<App />, document.body);
