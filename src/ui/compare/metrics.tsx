import type { MetricName } from "../../metrics/evaluate";
import type { TermName } from "../components/glossary";
import { Choices } from "./choices";

export const metrics: Record<MetricName, { title: TermName; digits: number }> = {
  psnr: { title: "PSNR", digits: 2 },
  ssim: { title: "SSIM", digits: 4 },
  lpips: { title: "LPIPS", digits: 4 },
  niqe: { title: "NIQE", digits: 3 },
};

export const formatMetric = (metric: MetricName, value = Number.NaN): string =>
  value.toFixed(metrics[metric].digits).replace("Infinity", "∞");

const options = Object.entries(metrics).map(([name, { title }]) => ({
  value: name as MetricName,
  label: title,
}));

export function MetricChoices(props: { value: readonly MetricName[]; onChange(value: MetricName[]): void }) {
  return <Choices label="Metrics" options={options} {...props} />;
}
