import "uplot/dist/uPlot.min.css";
import "./curve-chart.css";
import { useEffect, useEffectEvent, useRef, useSyncExternalStore } from "react";
import UPlot from "uplot";
import { type ChartSpec, chartData, chartOptions } from "./curve-options";
import { useSize } from "./use-size";

const darkScheme = matchMedia("(prefers-color-scheme: dark)");

function onSchemeChange(listener: () => void) {
  darkScheme.addEventListener("change", listener);
  return () => darkScheme.removeEventListener("change", listener);
}

/** Curves over training steps. It fills the height that its parent's flex column leaves. */
export function CurveChart(spec: ChartSpec) {
  const frame = useRef<HTMLDivElement>(null);
  const legend = useRef<HTMLDivElement>(null);
  const chart = useRef<UPlot>(null);
  const latest = useRef(spec);
  const size = useSize(frame);
  const dark = useSyncExternalStore(onSchemeChange, () => darkScheme.matches);

  // uPlot fixes its series and colours when it is made, so a change to those makes a new chart.
  const lines = spec.curves.map(({ label, colour, points }) => [label, colour, points[0]?.low !== undefined]);
  const structure = JSON.stringify([dark, spec.label, spec.logarithmic, spec.baseline?.label, lines]);
  const create = useEffectEvent((_structure: string, parent: HTMLElement) => {
    latest.current = spec;
    const options = chartOptions(() => latest.current);
    const mount = (_: UPlot, table: HTMLElement) => legend.current?.replaceChildren(table);
    return new UPlot({ ...options, ...size, legend: { mount } }, chartData(spec), parent);
  });

  useEffect(() => {
    if (!frame.current) return;
    const plot = create(structure, frame.current);
    chart.current = plot;
    return () => plot.destroy();
  }, [structure]);

  useEffect(() => chart.current?.setSize(size), [size]);

  useEffect(() => {
    latest.current = spec;
    chart.current?.setData(chartData(spec));
  }, [spec]);

  return (
    <div className="curve-chart">
      <div
        ref={frame}
        className="curve-chart-frame"
        role="img"
        aria-label={`${spec.label} over training steps`}
      />
      <div ref={legend} />
    </div>
  );
}
