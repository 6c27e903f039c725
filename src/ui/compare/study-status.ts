import type { useStudies } from "../../state/study-queue";

export function statusOf(
  id: string,
  { studies, queue, active, faults }: ReturnType<typeof useStudies.getState>,
) {
  if (active?.id === id) return queue.includes(id) ? "Running" : "Pausing";
  if (queue.includes(id)) return "Waiting";
  if (faults[id]) return "Stopped";
  const report = studies?.find((study) => study.id === id)?.report;
  return report?.finished === report?.total ? "Finished" : "Paused";
}
