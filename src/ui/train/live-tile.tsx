import { type ReactNode, useId } from "react";

interface TileProps {
  title: ReactNode;
  aside?: ReactNode;
  footer: ReactNode;
  children: ReactNode;
}

export function Tile({ title, aside, footer, children }: TileProps) {
  const heading = useId();
  return (
    <section className="live-tile" aria-labelledby={heading}>
      <header>
        <h2 id={heading}>{title}</h2>
        {aside}
      </header>
      {children ?? <p className="picture-frame live-tile-empty hint">Shown as the run trains</p>}
      <footer>{footer}</footer>
    </section>
  );
}
