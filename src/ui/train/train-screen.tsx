import { EmptyState } from "../components/layout";

export default function TrainScreen() {
  return <EmptyState title="Train" />;
}
