import { Slider, SliderThumb, SliderTrack } from "react-aria-components";

/** The line between two pictures that share a port. `value` is the share of the port on its left. */
export function WipeHandle(props: { value: number; onChange(value: number): void }) {
  return (
    <Slider
      className="viewer-wipe"
      aria-label="Wipe"
      maxValue={1}
      step={0.002}
      formatOptions={{ style: "percent" }}
      {...props}
    >
      <SliderTrack>
        <SliderThumb className="viewer-wipe-handle" />
      </SliderTrack>
    </Slider>
  );
}
