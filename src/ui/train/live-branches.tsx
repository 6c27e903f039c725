import type { Picture } from "../../image/picture";
import type { LivePreview } from "../../training/live-preview";
import { HeatLegend, HeatMap } from "../components/heat-map";
import { PictureCanvas, PictureFrame } from "../components/picture-canvas";
import { Term } from "../components/term";
import { Tile } from "./live-tile";

const MASK_SCALE = { map: "viridis", max: 1 } as const;

/** How an EU-DC network divides the live crop between its two branches. */
export function LiveBranches({ harris, hardMask, easy, hard }: NonNullable<LivePreview["branches"]>) {
  return (
    <div className="live-pictures panel">
      <Tile
        title={<Term name="Harris">Harris components</Term>}
        footer={<p className="hint">Dark: flat. Green: edges. Yellow: corners.</p>}
      >
        <PictureFrame size={harris} fit="cover">
          <HeatMap plane={harris} map="viridis" max={2} label="Edges and corners of the truth" />
        </PictureFrame>
      </Tile>
      <Tile title="Predicted mask" footer={<HeatLegend {...MASK_SCALE} unit="(hard branch)" />}>
        <PictureFrame size={hardMask} fit="cover">
          <HeatMap plane={hardMask} {...MASK_SCALE} label="The hard branch's share of each pixel" />
        </PictureFrame>
      </Tile>
      <BranchTile title="Easy branch" picture={easy} note="After the first few blocks." />
      <BranchTile title="Hard branch" picture={hard} note="After all the blocks." />
    </div>
  );
}

function BranchTile({ title, picture, note }: { title: string; picture: Picture; note: string }) {
  return (
    <Tile title={title} footer={<p className="hint">{note}</p>}>
      <PictureFrame size={picture} fit="cover">
        <PictureCanvas picture={picture} label={`${title}'s picture`} />
      </PictureFrame>
    </Tile>
  );
}
