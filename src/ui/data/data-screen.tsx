import { EmptyState } from "../components/layout";

export default function DataScreen() {
  return <EmptyState title="Data" />;
}
