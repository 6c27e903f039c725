import { connect } from "./worker-client";

export const { benchmark: benchmarkDevice } = connect("device", "compute");
