import { parentPort } from "node:worker_threads";
import "./node.js";
import { serve } from "./service.js";

parentPort?.on(
  "message",
  serve((reply, transfer) => parentPort?.postMessage(reply, transfer)),
);
