import { type BackendChoice, DeviceLostError, type Engine } from "../compute/engine";
import { tuningStore } from "../storage/tuning";
import { userCache } from "./cache";
import { say } from "./progress";

/** A device that is lost this often, with nothing saved between, would be lost for ever. */
const MOST_LOSSES = 3;

/** The engine of one command. It opens on first use, and again after its device was lost. */
export class Device {
  private opened?: Promise<Engine>;

  constructor(private readonly choice: BackendChoice) {}

  engine(): Promise<Engine> {
    this.opened ??= this.open();
    return this.opened;
  }

  /** Calls `work` again when the device is lost. It must ask for the engine anew, and go on from its last `onSaved`. */
  async surviving<Result>(work: (onSaved: () => void) => Promise<Result>): Promise<Result> {
    for (let losses = 0; ; ) {
      try {
        return await work(() => {
          losses = 0;
        });
      } catch (error) {
        if (!(error instanceof DeviceLostError) || ++losses === MOST_LOSSES) throw error;
        say("The GPU was lost or ran out of memory. Opening it again, to go on from what was saved.");
        const engine = await this.engine();
        await engine.dispose();
        await (await import("../compute/open-engine-node")).awaitNodeAdapter(engine.info);
        this.opened = undefined;
      }
    }
  }

  private async open(): Promise<Engine> {
    const { openNodeEngine } = await import("../compute/open-engine-node");
    const engine = await openNodeEngine(this.choice, tuningStore(userCache()));
    const { backend, adapter, fallbackReason } = engine.info;
    say(`Computing on ${backend}: ${adapter}.`);
    if (fallbackReason) say(fallbackReason);
    return engine;
  }
}
