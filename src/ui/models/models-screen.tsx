import { EmptyState } from "../components/layout";

export default function ModelsScreen() {
  return <EmptyState title="Models" />;
}
