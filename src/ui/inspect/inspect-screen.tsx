import { EmptyState } from "../components/layout";

export default function InspectScreen() {
  return <EmptyState title="Inspect" />;
}
