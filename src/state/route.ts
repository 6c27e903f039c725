import { create } from "zustand";

export const screenNames = ["data", "train", "compare", "inspect", "upscale", "models"] as const;
export type ScreenName = (typeof screenNames)[number];

export interface Route {
  screen: ScreenName;
  /** What the screen has open, such as a run's id. */
  detail?: string;
}

/** Routes live in the address's hash, so they work on any static host and survive a reload. */
export const hrefOf = (screen: ScreenName, detail?: string): string =>
  `#/${screen}${detail ? `?${new URLSearchParams({ open: detail })}` : ""}`;

function currentRoute(): Route {
  const [path, query] = location.hash.split("?");
  return {
    screen: screenNames.find((name) => path === hrefOf(name)) ?? "train",
    detail: new URLSearchParams(query).get("open") ?? undefined,
  };
}

export const useRoute = create<Route>(currentRoute);

addEventListener("hashchange", () => useRoute.setState(currentRoute()));

export function navigate(screen: ScreenName, detail?: string): void {
  location.hash = hrefOf(screen, detail);
  useRoute.setState({ screen, detail });
}
