import { EmptyState } from "../components/layout";

export default function CompareScreen() {
  return <EmptyState title="Compare" />;
}
