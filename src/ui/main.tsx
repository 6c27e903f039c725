import "./no-eval";
import "./tokens.css";
import "./base.css";
import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { describeEngine } from "../state/engine";
import { workOffline } from "../state/offline";
import { advanceQueue } from "../state/study-queue";
import { Shell } from "./shell/shell";

createRoot(document.getElementById("studio") as HTMLElement).render(
  <StrictMode>
    <Shell />
  </StrictMode>,
);

describeEngine();
advanceQueue();
if (import.meta.env.PROD) workOffline();
