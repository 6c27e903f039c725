import { type ReactNode, useId } from "react";

interface TileProps {
  title: ReactNode;
  aside?: ReactNode;
  footer: ReactNode;
  /** In place of a picture that is not there. */
  empty?: string;
  children: ReactNode;
}

export function Tile({ title, aside, footer, empty, children }: TileProps) {
  const heading = useId();
  return (
    <section className="live-tile" aria-labelledby={heading}>
      <header>
        <h2 id={heading}>{title}</h2>
        {aside}
      </header>
      {children ?? <p className="picture-frame live-tile-empty hint">{empty}</p>}
      <footer>{footer}</footer>
    </section>
  );
}
