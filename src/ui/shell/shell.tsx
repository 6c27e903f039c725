import "./shell.css";
import { Suspense } from "react";
import { hrefOf, screenNames, useRoute } from "../../state/route";
import { BackendBadge, BackendFailure } from "./backend-badge";
import { DropOverlay } from "./drop-overlay";
import { ScreenBoundary } from "./screen-boundary";
import { screens } from "./screens";
import { TabTitle } from "./tab-title";
import { Toasts } from "./toasts";

export function Shell() {
  const screen = useRoute((route) => route.screen);
  const { title, View } = screens[screen];
  return (
    <div className="shell">
      <TabTitle screen={title} />
      <header className="shell-header">
        <span className="shell-brand">
          <img src="icon.svg" alt="" width={22} height={22} />
          SR Studio
        </span>
        <nav aria-label="Screens">
          {screenNames.map((name) => (
            <a key={name} href={hrefOf(name)} aria-current={name === screen ? "page" : undefined}>
              {screens[name].title}
            </a>
          ))}
        </nav>
        <BackendBadge />
      </header>
      <BackendFailure />
      <main>
        <ScreenBoundary key={screen}>
          <Suspense>
            <View />
          </Suspense>
        </ScreenBoundary>
      </main>
      <Toasts />
      <DropOverlay />
    </div>
  );
}
