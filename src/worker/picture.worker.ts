import "./codec-file";
import { expose } from "comlink";
import { pictureWork } from "../datasets/picture-work";

expose(pictureWork);
