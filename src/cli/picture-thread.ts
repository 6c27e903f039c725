// A worker thread that decodes and degrades pictures.
import { type MessagePort, parentPort } from "node:worker_threads";
import { expose } from "comlink";
import nodeEndpoint from "comlink/dist/umd/node-adapter.js";
import { pictureWork } from "../datasets/picture-work";
import { provideNodeCodec } from "../image/codec-node";

provideNodeCodec();
expose(pictureWork, nodeEndpoint(parentPort as MessagePort));
