import { useEffect } from "react";
import { useLongWork } from "../../state/long-work";

export function TabTitle({ screen }: { screen: string }) {
  const status = useLongWork((work) => work.status);
  useEffect(() => {
    document.title = `${status ?? screen} · SR Studio`;
  }, [status, screen]);
  return null;
}
