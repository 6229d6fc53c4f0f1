import { Connection } from "minesweeper-client";
import { parameter } from "./address";
import { showConnection } from "./messages";
import { language } from "./text";

export const service = new Connection({
  baseUrl: parameter("api") ?? "http://127.0.0.1:8000",
  storage: localStorage,
  // Name the language, so that the service's explanations always match the rest of the page.
  language,
  onConnection: showConnection,
});
