import { startBrowser } from "browser";
import { byId } from "elements";
import { startExports } from "exports";
import { linkMaps } from "maps";
import { startPrinting } from "printing";

startExports();
linkMaps();
startPrinting();
if (byId("packed")) await startBrowser();
