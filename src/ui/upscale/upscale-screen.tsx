import { EmptyState } from "../components/layout";

export default function UpscaleScreen() {
  return <EmptyState title="Upscale" />;
}
