import "./wipe-handle.css";
import { Slider, SliderThumb, SliderTrack } from "react-aria-components";

/** The line between two pictures that share a frame. `value` is the share of the frame on its left. */
export function WipeHandle(props: { value: number; onChange(value: number): void }) {
  return (
    <Slider
      className="wipe-track"
      aria-label="Wipe"
      maxValue={1}
      step={0.002}
      formatOptions={{ style: "percent" }}
      {...props}
    >
      <SliderTrack>
        <SliderThumb className="wipe-handle" />
      </SliderTrack>
    </Slider>
  );
}
